// SQLite, set up so that a commit is on disk when it returns and several processes can share it.
import Database from 'better-sqlite3';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  SqliteDialect,
  SqliteDriver,
} from 'kysely';

export function sqliteDialect(path: string): Dialect {
  const database = new Database(path, { timeout: 30_000 });
  database.pragma('journal_mode = WAL');
  // A reopened WAL file falls back to NORMAL, which can lose acknowledged commits.
  database.pragma('synchronous = FULL');
  database.pragma('foreign_keys = ON');
  return new (class extends SqliteDialect {
    override createDriver(): Driver {
      return new ImmediateDriver({ database });
    }
  })({ database });
}

/** A deferred transaction that reads and then writes fails at once if another process wrote. */
class ImmediateDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}
