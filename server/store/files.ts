// Published files, named by their SHA-256. They live in the store so that any replica has them.
import { sql } from 'kysely';
import { sha256 } from '#core/node.js';
import { toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Store } from './open.ts';

export interface FileTables {
  files: { hash: string; keep_until: number | null; bytes: Uint8Array };
}

/** Publishes bytes until the end of the day `keepUntil`, or for good, and returns their hash. */
export async function putFile(
  store: Store,
  bytes: Uint8Array,
  keepUntil: number | null = null,
): Promise<string> {
  const hash = toHex(sha256(bytes));
  await store
    .insertInto('files')
    .values({ hash, keep_until: keepUntil, bytes })
    .onConflict((conflict) => conflict.column('hash').doUpdateSet({ keep_until: later(keepUntil) }))
    .execute();
  return hash;
}

/** Keeps files that are already published for at least as long as {@link putFile} would. */
export async function keepFiles(store: Store, hashes: string[], keepUntil: number): Promise<void> {
  if (hashes.length === 0) return;
  await store
    .updateTable('files')
    .set({ keep_until: later(keepUntil) })
    .where('hash', 'in', hashes)
    .where('keep_until', '<', keepUntil)
    .execute();
}

function later(day: number | null): ReturnType<typeof sql<number>> | null {
  return day === null
    ? null
    : sql<number>`case when files.keep_until < ${day} then ${day} else files.keep_until end`;
}

export async function getFile(store: Store, hash: string): Promise<Uint8Array> {
  const row = await store
    .selectFrom('files')
    .select('bytes')
    .where('hash', '=', hash)
    .executeTakeFirst();
  if (!row) throw new Refusal('not_found', `no published file has the hash ${hash}`);
  return row.bytes;
}

export async function deleteExpiredFiles(store: Store, today: number): Promise<void> {
  await store.deleteFrom('files').where('keep_until', '<', today).execute();
}
