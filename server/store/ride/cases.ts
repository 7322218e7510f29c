// What records were submitted for: ratings, disputes, no-shows and lost items.
import type { CaseKind, CaseState, Purpose } from '../../../protocol/ride/claims.ts';
import type { Role } from '../../../protocol/ride/terms.ts';
import type { Store } from '../open.ts';

export interface Case {
  id: string;
  /** The hash of the ride's record. */
  record: string;
  kind: CaseKind;
  opened_by: Role;
  /** Accounts. */
  rider: string;
  driver: string;
  day: number;
  fare: number;
  statement: string;
  /** The other side's, to a dispute or a no-show. */
  response: string | null;
  state: CaseState;
  opened_day: number;
}

export interface Letter {
  case_id: string;
  sender: Role;
  number: number;
  /** Its place among both sides' letters. */
  position: number;
  body: Uint8Array;
}

export interface CaseTables {
  /** `claim` is a hash, so that only the same claim is confirmed again. */
  ride_claims: { certificate: string; purpose: Purpose; day: number; claim: string };
  ride_cases: Case;
  ride_letters: Letter;
}

export async function useCertificate(
  store: Store,
  use: CaseTables['ride_claims'],
): Promise<'first' | 'again' | 'reused'> {
  const inserted = await store
    .insertInto('ride_claims')
    .values(use)
    .onConflict((conflict) => conflict.doNothing())
    .returning('day')
    .executeTakeFirst();
  if (inserted) return 'first';
  const { claim } = await store
    .selectFrom('ride_claims')
    .select('claim')
    .where('certificate', '=', use.certificate)
    .where('purpose', '=', use.purpose)
    .executeTakeFirstOrThrow();
  return claim === use.claim ? 'again' : 'reused';
}

export async function insertCase(store: Store, row: Case): Promise<void> {
  await store
    .insertInto('ride_cases')
    .values(row)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export function caseById(store: Store, id: string): Promise<Case | undefined> {
  return store.selectFrom('ride_cases').selectAll().where('id', '=', id).executeTakeFirst();
}

export function listCases(store: Store, prefix = ''): Promise<Case[]> {
  return store
    .selectFrom('ride_cases')
    .selectAll()
    .where('id', '>=', prefix)
    .where('id', '<', `${prefix}g`)
    .orderBy('opened_day')
    .orderBy('id')
    .execute();
}

/** The newest, open ones first. */
export function casesOf(store: Store, role: Role, account: string, limit: number): Promise<Case[]> {
  return store
    .selectFrom('ride_cases')
    .selectAll()
    .where(role, '=', account)
    .orderBy((eb) => eb('state', '=', 'open'), 'desc')
    .orderBy('opened_day', 'desc')
    .orderBy('id')
    .limit(limit)
    .execute();
}

/** False unless the case was open. */
export async function updateOpenCase(
  store: Store,
  id: string,
  change: Partial<Pick<Case, 'state' | 'response'>>,
): Promise<boolean> {
  const { numUpdatedRows } = await store
    .updateTable('ride_cases')
    .set(change)
    .where('id', '=', id)
    .where('state', '=', 'open')
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

export function lettersOf(store: Store, id: string): Promise<Letter[]> {
  return store
    .selectFrom('ride_letters')
    .selectAll()
    .where('case_id', '=', id)
    .orderBy('position')
    .orderBy('sender')
    .execute();
}

export async function insertLetter(store: Store, letter: Letter): Promise<void> {
  await store
    .insertInto('ride_letters')
    .values(letter)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
