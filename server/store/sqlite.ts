// SQLite, set up so that a commit is on disk when it returns and several processes can share it.
import { closeSync, existsSync, openSync } from 'node:fs';
import Database from 'better-sqlite3';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  SqliteDialect,
  SqliteDriver,
  sql,
} from 'kysely';
import type { AnyDatabase } from './migrate.ts';

export function sqliteDialect(path: string): Dialect {
  // SQLite would let everyone read a new file. Its journals take this file's mode.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  const database = new Database(path, { timeout: 30_000 });
  database.pragma('journal_mode = WAL');
  // A reopened WAL file falls back to NORMAL, which can lose acknowledged commits.
  database.pragma('synchronous = FULL');
  database.pragma('foreign_keys = ON');
  return new (class extends SqliteDialect {
    override createDriver(): Driver {
      return new ImmediateDriver(database);
    }
  })({ database });
}

/** A deferred transaction that reads and then writes fails at once if another process wrote. */
class ImmediateDriver extends SqliteDriver {
  readonly #database: Database.Database;

  constructor(database: Database.Database) {
    super({ database });
    this.#database = database;
  }

  /** On a full disk SQLite has rolled back already, and a second try would hide that cause. */
  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    if (this.#database.inTransaction) await super.rollbackTransaction(connection);
  }

  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

/** Keeps every other process out until the store closes. False if one has the file open. */
export async function lockOutOthers(db: AnyDatabase): Promise<boolean> {
  await sql`pragma busy_timeout = 200`.execute(db);
  try {
    // Leaving WAL mode needs the only connection, and puts every commit in the one file.
    await sql`pragma journal_mode = DELETE`.execute(db);
    await sql`pragma locking_mode = EXCLUSIVE`.execute(db);
    await sql`begin exclusive`.execute(db);
    await sql`commit`.execute(db);
    return true;
  } catch (error) {
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return false;
    throw error;
  }
}

/** A lock that the system drops if this process dies. Returns its release, or null if it is held. */
export function tryFileLock(path: string): (() => void) | null {
  const database = new Database(path, { timeout: 0 });
  try {
    database.exec('begin exclusive');
    return () => void database.close();
  } catch (error) {
    database.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return null;
    throw error;
  }
}
