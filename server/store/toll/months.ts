// Months, counted from 1970. A month's row is also the lock on its heard tokens.
import type { MonthState } from '../../../protocol/toll/terms.ts';
import type { Store } from '../open.ts';

export interface MonthRow {
  month: number;
  state: MonthState;
  /** Blocks of the log that have been given out. */
  blocks: number;
  /** Distinct tokens that gantries heard. */
  heard: number;
  /** Frames found bad or in conflict after the car's photo was erased. */
  lost: number;
  /** Unix seconds. */
  closed_at: number | null;
  /** The names of the gantries that the closing did not wait for, as JSON. */
  written_off: string;
}

export interface MonthTables {
  toll_months: MonthRow;
}

export async function insertMonth(store: Store, month: number): Promise<void> {
  await store
    .insertInto('toll_months')
    .values({ month, state: 'open', blocks: 0, heard: 0, lost: 0, written_off: '[]' })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export function listMonths(store: Store): Promise<MonthRow[]> {
  return store.selectFrom('toll_months').selectAll().orderBy('month').execute();
}

export function monthRow(store: Store, month: number): Promise<MonthRow | undefined> {
  return store.selectFrom('toll_months').selectAll().where('month', '=', month).executeTakeFirst();
}

/** Locks the month until the transaction ends. Gives an unused block, or null once it is settled. */
export async function takeBlock(tx: Store, month: number): Promise<number | null> {
  const row = await tx
    .updateTable('toll_months')
    .set((eb) => ({ blocks: eb('blocks', '+', 1) }))
    .where('month', '=', month)
    .where('state', '!=', 'settled')
    .returning('blocks')
    .executeTakeFirst();
  return row?.blocks ?? null;
}

export async function countInMonth(
  store: Store,
  month: number,
  column: 'heard' | 'lost',
  count: number,
): Promise<void> {
  if (count === 0) return;
  await store
    .updateTable('toll_months')
    .set((eb) => ({ [column]: eb(column, '+', count) }))
    .where('month', '=', month)
    .execute();
}

/** Does nothing unless the month is in the state `from`. */
export async function advanceMonth(
  store: Store,
  month: number,
  from: MonthState,
  change: Partial<MonthRow>,
): Promise<void> {
  await store
    .updateTable('toll_months')
    .set(change)
    .where('month', '=', month)
    .where('state', '=', from)
    .execute();
}
