// A record is one key of the storage with its schema. A damaged one reads as empty, and harms no other.
import { z } from 'zod';
import type { Reader, Writer } from './storage.ts';

export interface StoredRecord<T> {
  key: string;
  schema: z.ZodType<T>;
  empty: T;
}

export const Bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array);

export function list<T>(key: string, item: z.ZodType<T>): StoredRecord<T[]> {
  return { key, schema: z.array(item), empty: [] };
}

export function optional<T>(key: string, schema: z.ZodType<T>): StoredRecord<T | null> {
  return { key, schema, empty: null };
}

/** Values that this process wrote. A storage that returns the very same object needs no check. */
const written = new WeakSet<object>();

export async function load<T>(reader: Reader, record: StoredRecord<T>): Promise<T> {
  const value = await reader.get(record.key);
  if (value === undefined) return record.empty;
  if (written.has(value as object)) return value as T;
  return record.schema.safeParse(value).data ?? record.empty;
}

/** Null removes the record. */
export function save<T>(writer: Writer, record: StoredRecord<T>, value: T): void {
  if (value === null) {
    writer.delete(record.key);
    return;
  }
  if (typeof value === 'object') written.add(value);
  writer.put(record.key, value);
}

export async function update<T>(
  writer: Writer,
  record: StoredRecord<T>,
  change: (value: T) => T,
): Promise<void> {
  save(writer, record, change(await load(writer, record)));
}

/** Adds to the end of a log, and forgets its oldest items beyond `limit`. */
export function append<T>(
  writer: Writer,
  record: StoredRecord<T[]>,
  items: readonly T[],
  limit: number,
): Promise<void> {
  return update(writer, record, (log) => [...log, ...items].slice(-limit));
}

export async function loadBytes(reader: Reader, key: string): Promise<Uint8Array | null> {
  return Bytes.safeParse(await reader.get(key)).data ?? null;
}

/** Removes every key under `prefix` that `keep` does not claim. */
export async function sweep(
  writer: Writer,
  prefix: string,
  keep: (name: string) => boolean = () => false,
): Promise<void> {
  for (const key of await writer.keys(prefix)) {
    if (!keep(key.slice(prefix.length))) writer.delete(key);
  }
}
