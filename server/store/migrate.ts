// One numbered list of migrations, for every kind of database.
import { type ColumnDataType, type Kysely, sql } from 'kysely';
import { Refusal } from '../../protocol/errors.ts';
import { MIGRATIONS } from './migrations/index.ts';

export type Engine = 'sqlite' | 'postgres';

/** The column types whose names differ between engines. */
export interface Types {
  bytes: ColumnDataType;
}

// biome-ignore lint/suspicious/noExplicitAny: a migration or a backup sees the schema of its time.
export type AnyDatabase = Kysely<any>;

export type Migration = (db: AnyDatabase, types: Types) => Promise<void>;

/** Applies what is missing in one transaction, so a crash or a second process finds all or none. */
export function migrate(db: AnyDatabase, engine: Engine): Promise<void> {
  return db.transaction().execute((tx) => applyMigrations(tx, engine));
}

/** Inside a transaction. `wanted` is for a backup that an older release made. */
export async function applyMigrations(
  tx: AnyDatabase,
  engine: Engine,
  wanted: readonly string[] = Object.keys(MIGRATIONS),
): Promise<void> {
  const types: Types = { bytes: engine === 'sqlite' ? 'blob' : 'bytea' };
  if (engine === 'postgres') {
    await sql`select pg_advisory_xact_lock(hashtext('blindtab migrations'))`.execute(tx);
  }
  await tx.schema
    .createTable('migrations')
    .ifNotExists()
    .addColumn('name', 'text', (column) => column.primaryKey())
    .execute();
  const applied = await appliedMigrations(tx);
  const unknown = [...applied, ...wanted].find((name) => !Object.hasOwn(MIGRATIONS, name));
  if (unknown) {
    throw new Refusal('unknown_version', `a newer release wrote this database (${unknown})`);
  }
  for (const [name, migration] of Object.entries(MIGRATIONS)) {
    if (applied.includes(name) || !wanted.includes(name)) continue;
    await migration(tx, types);
    await tx.insertInto('migrations').values({ name }).execute();
  }
}

export async function appliedMigrations(db: AnyDatabase): Promise<string[]> {
  const rows = await db.selectFrom('migrations').select('name').orderBy('name').execute();
  return rows.map(({ name }) => name);
}
