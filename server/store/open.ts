// Opens the store and brings its schema up to date. All SQL lives in this folder.
import { join } from 'node:path';
import { Kysely } from 'kysely';
import { migrate } from './migrate.ts';
import { sqliteDialect } from './sqlite.ts';
import type { Tables } from './tables.ts';

/**
 * The store, or a transaction on it. SQLite has one connection, so code inside a transaction must
 * use that transaction, and slow work belongs outside it.
 */
export type Store = Kysely<Tables>;

export async function openStore(dir: string): Promise<Store> {
  const store = new Kysely<Tables>({ dialect: sqliteDialect(join(dir, 'blindtab.sqlite')) });
  try {
    await migrate(store, 'sqlite');
  } catch (error) {
    await store.destroy();
    throw error;
  }
  return store;
}

/** Runs `work` in a transaction: its own, or the one that `store` already is. */
export function atomically<T>(store: Store, work: (tx: Store) => Promise<T>): Promise<T> {
  return store.isTransaction ? work(store) : store.transaction().execute(work);
}
