// Opens the store and brings its schema up to date. All SQL lives in this folder.
import { join } from 'node:path';
import { Kysely, SqliteAdapter } from 'kysely';
import { Refusal } from '../../protocol/errors.ts';
import { type Engine, migrate } from './migrate.ts';
import { sqliteDialect } from './sqlite.ts';
import type { Tables } from './tables.ts';

/**
 * The store, or a transaction on it. SQLite has one connection, so code inside a transaction must
 * use that transaction, and slow work belongs outside it.
 */
export type Store = Kysely<Tables>;

export interface DatabaseSettings {
  /** PostgreSQL's. Without it the store is a SQLite file in the network's folder. */
  url?: string | undefined;
  connections?: number;
}

export function sqlitePath(dir: string): string {
  return join(dir, 'blindtab.sqlite');
}

export function engineOf(store: Store): Engine {
  return store.getExecutor().adapter instanceof SqliteAdapter ? 'sqlite' : 'postgres';
}

/** The database as it is, with whatever schema it has. */
export async function connect(dir: string, settings: DatabaseSettings = {}): Promise<Store> {
  const { url, connections = 10 } = settings;
  if (!url) return new Kysely({ dialect: sqliteDialect(sqlitePath(dir)) });
  const { postgresDialect } = await import('./postgres.ts');
  const store: Store = new Kysely({ dialect: postgresDialect(url, connections) });
  try {
    await ping(store);
  } catch (error) {
    await store.destroy();
    const { message, code } = error as NodeJS.ErrnoException;
    // The URL may hold a password.
    const { host, pathname } = new URL(url);
    throw new Refusal(
      'unreachable',
      `cannot use the database ${host}${pathname}: ${message || code}`,
    );
  }
  return store;
}

export async function openStore(dir: string, settings: DatabaseSettings = {}): Promise<Store> {
  const store = await connect(dir, settings);
  try {
    await migrate(store, engineOf(store));
  } catch (error) {
    await store.destroy();
    throw error;
  }
  return store;
}

export async function ping(store: Store): Promise<void> {
  await store.selectNoFrom((eb) => eb.lit(1).as('one')).execute();
}

/** Runs `work` in a transaction: its own, or the one that `store` already is. */
export function atomically<T>(store: Store, work: (tx: Store) => Promise<T>): Promise<T> {
  return store.isTransaction ? work(store) : store.transaction().execute(work);
}

/** Keeps the rows from other transactions until this one ends. In SQLite, they all take turns. */
export function locked<Query extends { forUpdate(): Query }>(tx: Store, rows: Query): Query {
  return engineOf(tx) === 'postgres' ? rows.forUpdate() : rows;
}
