// The storage that every part of the client shares: one map from strings to plain data and bytes.
//
// On IndexedDB it is one object store, and each call is one transaction. A body awaits nothing but
// its transaction's own calls, so IndexedDB never commits it early.
import { inSequence } from '../../protocol/sequence.ts';

export interface Reader {
  /** Undefined if absent. The client never changes a value in place. */
  get(key: string): Promise<unknown>;
  /** The keys that start with `prefix`, in ascending order. */
  keys(prefix: string): Promise<string[]>;
}

/** Later reads in the transaction see these writes. */
export interface Writer extends Reader {
  put(key: string, value: unknown): void;
  delete(key: string): void;
}

export interface Storage {
  read<T>(body: (reader: Reader) => Promise<T>): Promise<T>;
  /**
   * Runs alone, whichever tab calls it, and resolves once the writes are durable. If the body
   * throws, nothing is written.
   */
  write<T>(body: (writer: Writer) => Promise<T>): Promise<T>;
}

/** A second home for the settings, such as `storage.local`, that outlives a damaged store. */
export interface Backup {
  /** Undefined or null if there is none. */
  load(): Promise<unknown>;
  /** Takes JSON data. Null removes the copy. */
  save(value: unknown): Promise<void>;
}

/** Storage for simulated devices. Values are not copied, so devices can share large files. */
export function memoryStorage(): Storage {
  let committed = new Map<string, unknown>();
  const inTurn = inSequence();

  const readerOf = (map: Map<string, unknown>): Reader => ({
    get: async (key) => map.get(key),
    keys: async (prefix) => [...map.keys()].filter((key) => key.startsWith(prefix)).sort(),
  });

  return {
    read: (body) => inTurn(() => body(readerOf(committed))),
    write: (body) =>
      inTurn(async () => {
        const draft = new Map(committed);
        const result = await body({
          ...readerOf(draft),
          put: (key, value) => void draft.set(key, value),
          delete: (key) => void draft.delete(key),
        });
        committed = draft;
        return result;
      }),
  };
}
