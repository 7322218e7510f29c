// Cases: the only rows that hold a plate or an account beside a place or a time.
import type { CaseKind, CaseState } from '../../../protocol/toll/cases.ts';
import type { Store } from '../open.ts';

export interface CaseRow {
  /** Derived from the offence, so that finding it again opens nothing. */
  id: string;
  kind: CaseKind;
  state: CaseState;
  month: number;
  /** Unix seconds. */
  time: number;
  gantry: string | null;
  plate: string | null;
  account: string | null;
  fine: number;
  /** A JSON list of exhibits. */
  exhibits: string;
  photo: Uint8Array | null;
  /** What the driver wrote, and what the operator did. */
  dispute: string | null;
  note: string | null;
}

export type CaseSummaryRow = Omit<CaseRow, 'exhibits' | 'photo'>;

export interface CaseTables {
  toll_cases: CaseRow;
}

const SUMMARY = [
  'id',
  'kind',
  'state',
  'month',
  'time',
  'gantry',
  'plate',
  'account',
  'fine',
  'dispute',
  'note',
] as const;

/** False if it is known. */
export async function insertCase(store: Store, row: CaseRow): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await store
    .insertInto('toll_cases')
    .values(row)
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  return Boolean(numInsertedOrUpdatedRows);
}

export function caseById(store: Store, id: string): Promise<CaseRow | undefined> {
  return store.selectFrom('toll_cases').selectAll().where('id', '=', id).executeTakeFirst();
}

/** Those of up to 500 ids that have a case. */
export function casesAmong(
  store: Store,
  ids: readonly string[],
): Promise<Pick<CaseRow, 'id' | 'state'>[]> {
  return store.selectFrom('toll_cases').select(['id', 'state']).where('id', 'in', ids).execute();
}

export interface CaseFilter {
  account?: string;
  states?: readonly CaseState[];
  offset?: number;
  limit: number;
}

/** Newest first. */
export function listCases(
  store: Store,
  { account, states, offset = 0, limit }: CaseFilter,
): Promise<CaseSummaryRow[]> {
  let query = store.selectFrom('toll_cases').select(SUMMARY);
  if (account) query = query.where('account', '=', account);
  if (states) query = query.where('state', 'in', states);
  return query.orderBy('time', 'desc').orderBy('id').offset(offset).limit(limit).execute();
}

export function countCases(store: Store): Promise<{ state: CaseState; count: number }[]> {
  return store
    .selectFrom('toll_cases')
    .select((eb) => ['state', eb.fn.countAll<number>().as('count')])
    .groupBy('state')
    .execute();
}

/** False unless the case is in the state `from`. */
export async function moveCase(
  tx: Store,
  id: string,
  from: CaseState,
  change: Partial<CaseRow>,
): Promise<boolean> {
  const { numUpdatedRows } = await tx
    .updateTable('toll_cases')
    .set(change)
    .where('id', '=', id)
    .where('state', '=', from)
    .executeTakeFirst();
  return numUpdatedRows > 0;
}
