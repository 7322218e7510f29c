// Accounts, and what they were given. Nothing here names a session or a request.
import type { Role } from '../../../protocol/ride/terms.ts';
import type { Store } from '../open.ts';

export type AccountStatus = 'pending' | 'active' | 'banned';

export interface Account {
  key: string;
  role: Role;
  status: AccountStatus;
  /** A driver's, as are the next two. */
  plate: string | null;
  vehicle: string | null;
  payee: string | null;
  stars: number;
  ratings: number;
  enrolled_day: number;
}

export interface Issue {
  account: string;
  day: number;
  /** The hash of the request, so that only the same one is answered again. */
  request: string;
  band: number;
}

export interface AccountTables {
  ride_accounts: Account;
  ride_issues: Issue;
  ride_certificates: { key: string; account: string; day: number };
}

export async function insertAccount(store: Store, account: Account): Promise<void> {
  await store
    .insertInto('ride_accounts')
    .values(account)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export function accountByKey(store: Store, key: string): Promise<Account | undefined> {
  return store.selectFrom('ride_accounts').selectAll().where('key', '=', key).executeTakeFirst();
}

export function listAccounts(store: Store, prefix = ''): Promise<Account[]> {
  return store
    .selectFrom('ride_accounts')
    .selectAll()
    .where('key', '>=', prefix)
    .where('key', '<', `${prefix}g`)
    .orderBy('enrolled_day')
    .orderBy('key')
    .execute();
}

export async function setStatus(store: Store, key: string, status: AccountStatus): Promise<void> {
  await store.updateTable('ride_accounts').set({ status }).where('key', '=', key).execute();
}

export async function addRating(store: Store, key: string, stars: number): Promise<void> {
  await store
    .updateTable('ride_accounts')
    .set((eb) => ({ stars: eb('stars', '+', stars), ratings: eb('ratings', '+', 1) }))
    .where('key', '=', key)
    .execute();
}

export function issueOf(store: Store, account: string, day: number): Promise<Issue | undefined> {
  return store
    .selectFrom('ride_issues')
    .selectAll()
    .where('account', '=', account)
    .where('day', '=', day)
    .executeTakeFirst();
}

/** False if the account already has that day's. */
export async function insertIssue(store: Store, issue: Issue): Promise<boolean> {
  const row = await store
    .insertInto('ride_issues')
    .values(issue)
    .onConflict((conflict) => conflict.doNothing())
    .returning('day')
    .executeTakeFirst();
  return row !== undefined;
}

/** False if one of the keys is certified already. */
export async function insertCertificates(
  store: Store,
  { account, day }: Issue,
  keys: readonly string[],
): Promise<boolean> {
  const rows = await store
    .insertInto('ride_certificates')
    .values(keys.map((key) => ({ key, account, day })))
    .onConflict((conflict) => conflict.doNothing())
    .returning('key')
    .execute();
  return rows.length === keys.length;
}

export function holderOf(store: Store, key: string): Promise<Account | undefined> {
  return store
    .selectFrom('ride_certificates')
    .innerJoin('ride_accounts', 'ride_accounts.key', 'ride_certificates.account')
    .selectAll('ride_accounts')
    .where('ride_certificates.key', '=', key)
    .executeTakeFirst();
}
