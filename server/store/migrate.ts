// One numbered list of migrations, for every kind of database.
import type { ColumnDataType, Kysely } from 'kysely';
import { Refusal } from '../../protocol/errors.ts';
import { MIGRATIONS } from './migrations/index.ts';

export type Engine = 'sqlite' | 'postgres';

/** The column types whose names differ between engines. */
export interface Types {
  bytes: ColumnDataType;
}

// biome-ignore lint/suspicious/noExplicitAny: a migration sees the schema of its own time.
export type Migration = (db: Kysely<any>, types: Types) => Promise<void>;

/** Applies what is missing in one transaction, so a crash or a second process finds all or none. */
// biome-ignore lint/suspicious/noExplicitAny: as above.
export async function migrate(db: Kysely<any>, engine: Engine): Promise<void> {
  const types: Types = { bytes: engine === 'sqlite' ? 'blob' : 'bytea' };
  await db.transaction().execute(async (tx) => {
    await tx.schema
      .createTable('migrations')
      .ifNotExists()
      .addColumn('name', 'text', (column) => column.primaryKey())
      .execute();
    const rows = await tx.selectFrom('migrations').select('name').execute();
    const applied = new Set<string>(rows.map(({ name }) => name));
    const unknown = [...applied].find((name) => !Object.hasOwn(MIGRATIONS, name));
    if (unknown) {
      throw new Refusal('unknown_version', `a newer release wrote this database (${unknown})`);
    }
    for (const [name, migration] of Object.entries(MIGRATIONS)) {
      if (applied.has(name)) continue;
      await migration(tx, types);
      await tx.insertInto('migrations').values({ name }).execute();
    }
  });
}
