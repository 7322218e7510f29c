// Looking after the store itself: its size, its settings and the rows that have had their day.
import { sql } from 'kysely';
import type { BatchState } from './batches.ts';
import { engineOf, type Store } from './open.ts';

export function ballotsByState(store: Store): Promise<{ state: BatchState; count: number }[]> {
  return store
    .selectFrom('batches')
    .select(({ fn }) => ['state', fn.sum<number>('ballots').as('count')])
    .groupBy('state')
    .execute();
}

/** PostgreSQL's clock in milliseconds, and whether it writes commits to disk. Null on SQLite. */
export async function postgresState(store: Store): Promise<{ time: number; fsync: string } | null> {
  if (engineOf(store) === 'sqlite') return null;
  const { rows } = await sql<{ time: number; fsync: string }>`select
    extract(epoch from clock_timestamp()) * 1000 as time, current_setting('fsync') as fsync`.execute(
    store,
  );
  return rows[0] ?? null;
}

const ROWS_AT_ONCE = 10_000;

/** Deletes a few rows at a time, so that no lock is held for long. */
async function deleteWhere(
  store: Store,
  table: string,
  condition: ReturnType<typeof sql>,
): Promise<void> {
  const some = (row: string): ReturnType<typeof sql> =>
    sql`select ${sql.raw(row)} from ${sql.id(table)} where ${condition} limit ${ROWS_AT_ONCE}`;
  const chosen =
    engineOf(store) === 'sqlite'
      ? sql`rowid in (${some('rowid')})`
      : sql`ctid = any(array(${some('ctid')}))`;
  for (;;) {
    const deleted = await sql`delete from ${sql.id(table)} where ${chosen}`.execute(store);
    if (Number(deleted.numAffectedRows) < ROWS_AT_ONCE) return;
    // SQLite answers without yielding, which would keep requests waiting to the end.
    await new Promise(setImmediate);
  }
}

export function deleteDaysBefore(
  store: Store,
  table: 'enrolment_counts' | 'fetch_tokens' | 'refusals',
  day: number,
): Promise<void> {
  return deleteWhere(store, table, sql`day < ${day}`);
}

/** Deletes the rows of epochs that ended before `day`, once no batch of theirs is still waiting. */
export async function deleteEpochsBefore(
  store: Store,
  table: 'ballot_tokens' | 'token_issues' | 'ballots',
  day: number,
): Promise<void> {
  const waiting = store
    .selectFrom('batches')
    .select('manifest')
    .where('state', 'in', ['open', 'closed']);
  const ended = await store
    .selectFrom('manifests')
    .select('id')
    .where('last_day', '<', day)
    .where('id', 'not in', waiting)
    .where(({ exists, selectFrom }) =>
      exists(selectFrom(table).select('manifest').whereRef('manifest', '=', 'manifests.id')),
    )
    .execute();
  for (const { id } of ended) await deleteWhere(store, table, sql`manifest = ${id}`);
}
