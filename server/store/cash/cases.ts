// Double spends: the evidence against each account, and the payees who got nothing.
import type { Store } from '../open.ts';

/** The first double spend of an account. */
export interface Case {
  account: string;
  day: number;
  coin: string;
  u: string;
  first: Uint8Array;
  second: Uint8Array;
}

/** A coin that a payee deposited after it was spent. */
export interface Claim {
  payment: string;
  coin: string;
  payee: string;
  cents: number;
  /** Null if the coin was reclaimed, or was forged for no account. */
  accused: string | null;
}

export interface CaseTables {
  cash_cases: Case;
  cash_claims: Claim;
}

export async function insertCase(tx: Store, row: Case): Promise<void> {
  await tx
    .insertInto('cash_cases')
    .values(row)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function insertClaims(tx: Store, claims: Claim[]): Promise<void> {
  if (claims.length > 0) await tx.insertInto('cash_claims').values(claims).execute();
}

export function findCase(store: Store, account: string): Promise<Case | undefined> {
  return store
    .selectFrom('cash_cases')
    .selectAll()
    .where('account', '=', account)
    .executeTakeFirst();
}

export function listCases(store: Store): Promise<Pick<Case, 'account' | 'day'>[]> {
  return store
    .selectFrom('cash_cases')
    .select(['account', 'day'])
    .orderBy('day')
    .orderBy('account')
    .execute();
}

export function sumClaims(store: Store): Promise<Pick<Claim, 'accused' | 'payee' | 'cents'>[]> {
  return store
    .selectFrom('cash_claims')
    .select((eb) => ['accused', 'payee', eb.fn.sum<number>('cents').as('cents')])
    .groupBy(['accused', 'payee'])
    .orderBy('payee')
    .execute();
}
