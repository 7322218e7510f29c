// Every row of a store, in a form that either engine can load: for backups, and to change engines.
import { sql } from 'kysely';
import { Refusal } from '../../protocol/errors.ts';
import { type AnyDatabase, appliedMigrations, applyMigrations } from './migrate.ts';
import { engineOf, type Store } from './open.ts';

export type Row = Record<string, string | number | Uint8Array | null>;

export interface Page {
  table: string;
  rows: Row[];
}

export interface Dump {
  migrations: string[];
  pages: AsyncIterable<Page>;
}

const PAGE_ROWS = 500;
const PAGE_BYTES = 16 * 2 ** 20;

/** Hands `use` the store as of one moment. Other processes may go on writing meanwhile. */
export function withDump<T>(store: Store, use: (dump: Dump) => Promise<T>): Promise<T> {
  const isSqlite = engineOf(store) === 'sqlite';
  const begin = isSqlite ? sql`begin` : sql`begin isolation level repeatable read read only`;
  return store.connection().execute(async (db) => {
    await begin.execute(db);
    try {
      if (!isSqlite) await sql`set local idle_in_transaction_session_timeout = 0`.execute(db);
      return await use({ migrations: await appliedMigrations(db), pages: readPages(db) });
    } finally {
      await sql`rollback`.execute(db);
    }
  });
}

async function* readPages(db: Store): AsyncGenerator<Page> {
  for (const [table, blobs] of await listTables(db)) {
    if (table === 'migrations') continue;
    const size = await pageSize(db, table, blobs);
    const read = engineOf(db) === 'sqlite' ? readByKey : readByCursor;
    for await (const rows of read(db, table, size)) yield { table, rows };
  }
}

/** Each table with its columns of bytes. A table comes after those that it refers to. */
async function listTables(db: Store): Promise<Map<string, string[]>> {
  type Column = { owner: string; name: string; type: string };
  const query =
    engineOf(db) === 'sqlite'
      ? sql<Column>`select t.name as owner, c.name, c.type
          from sqlite_master t, pragma_table_info(t.name) c
          where t.type = 'table' and t.name not like 'sqlite_%' order by t.rowid`
      : sql<Column>`select t.relname as owner, c.attname as name, c.atttypid::regtype::text as type
          from pg_class t join pg_attribute c on c.attrelid = t.oid
          where t.relkind = 'r' and t.relnamespace = current_schema()::regnamespace order by t.oid`;
  const tables = new Map<string, string[]>();
  for (const { owner, name, type } of (await query.execute(db)).rows) {
    const blobs = tables.get(owner) ?? [];
    tables.set(owner, /^(blob|bytea)$/i.test(type) ? [...blobs, name] : blobs);
  }
  return tables;
}

async function pageSize(db: Store, table: string, blobs: string[]): Promise<number> {
  if (blobs.length === 0) return PAGE_ROWS;
  const lengths = blobs.map((blob) => sql`coalesce(length(${sql.id(blob)}), 0)`);
  const { rows } = await sql<{ longest: number | null }>`
    select max(${sql.join(lengths, sql` + `)}) as longest from ${sql.id(table)}`.execute(db);
  return Math.min(PAGE_ROWS, Math.ceil(PAGE_BYTES / (rows[0]?.longest || 1)));
}

/** Pages by rowid, or by primary key in a table that has no rowid. */
async function* readByKey(db: Store, table: string, size: number): AsyncGenerator<Row[]> {
  const { rows: key } = await sql<{ name: string }>`
    select c.name from pragma_table_list(${table}) t, pragma_table_info(${table}) c
    where t.wr and c.pk > 0 order by c.pk`.execute(db);
  const names = key.length > 0 ? key.map(({ name }) => name) : ['_rowid'];
  const columns = sql.join(names.map((name) => sql.id(name)));
  const selected = key.length > 0 ? sql`*` : sql`rowid as _rowid, *`;
  for (let where = sql``; ; ) {
    const { rows } = await sql<Row>`select ${selected} from ${sql.id(table)} ${where}
      order by ${columns} limit ${size}`.execute(db);
    const last = rows.at(-1);
    if (!last) return;
    where = sql`where (${columns}) > (${sql.join(names.map((name) => last[name]))})`;
    yield rows.map(({ _rowid, ...row }) => row);
  }
}

async function* readByCursor(db: Store, table: string, size: number): AsyncGenerator<Row[]> {
  await sql`declare dump no scroll cursor for select * from ${sql.id(table)}`.execute(db);
  for (;;) {
    const { rows } = await sql<Row>`fetch ${sql.lit(size)} from dump`.execute(db);
    if (rows.length === 0) break;
    yield rows;
  }
  await sql`close dump`.execute(db);
}

/** Fills an empty database in one transaction, then updates its schema. Returns the rows loaded. */
export function loadDump(store: Store, { migrations, pages }: Dump): Promise<number> {
  const engine = engineOf(store);
  return store.transaction().execute(async (tx) => {
    if ((await listTables(tx)).size > 0) {
      throw new Refusal('conflict', 'the database already has tables; give an empty one');
    }
    await applyMigrations(tx, engine, migrations);
    // A migration may insert first rows, which the dump has too.
    const tables = [...(await listTables(tx)).keys()].filter((table) => table !== 'migrations');
    for (const table of tables) await (tx as AnyDatabase).deleteFrom(table).execute();
    let loaded = 0;
    for await (const { table, rows } of pages) {
      const inserting = (tx as AnyDatabase).insertInto(table).values(rows).execute();
      // A backup's checksum comes last, so damage can show here first.
      await inserting.catch(({ message }: Error) => {
        throw new Refusal('bad_backup', `the rows of "${table}" do not load: ${message}`);
      });
      loaded += rows.length;
    }
    await applyMigrations(tx, engine);
    return loaded;
  });
}
