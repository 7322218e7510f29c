// Accounts, and the ledger that explains each balance.
import { locked, type Store } from '../open.ts';

export interface Account {
  id: string;
  /** I. It is never registered twice, even after a double spend has revealed its u. */
  identity: string;
  registration: string;
  balance: number;
  frozen: 0 | 1;
}

export interface Entry {
  kind: 'transfer' | 'withdrawal' | 'deposit' | 'reclaim';
  /** The operator's own, or the id of a session, a payment or a coin. */
  reference: string;
  account: string;
  cents: number;
  day: number;
}

export interface AccountTables {
  cash_accounts: Account;
  cash_ledger: Entry;
}

/** Does nothing if the id or the identity is taken. */
export async function insertAccount(store: Store, account: Account): Promise<void> {
  await store
    .insertInto('cash_accounts')
    .values(account)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export function findAccount(
  store: Store,
  by: 'id' | 'identity',
  value: string,
): Promise<Account | undefined> {
  return store.selectFrom('cash_accounts').selectAll().where(by, '=', value).executeTakeFirst();
}

export function lockAccounts(tx: Store, ids: string[]): Promise<Account[]> {
  const rows = tx.selectFrom('cash_accounts').selectAll().where('id', 'in', ids).orderBy('id');
  return locked(tx, rows).execute();
}

export async function freezeAccount(tx: Store, id: string): Promise<void> {
  await tx.updateTable('cash_accounts').set({ frozen: 1 }).where('id', '=', id).execute();
}

/** The only way that a balance changes. The account must be locked. */
export async function post(tx: Store, entry: Entry): Promise<void> {
  await tx.insertInto('cash_ledger').values(entry).execute();
  await tx
    .updateTable('cash_accounts')
    .set((eb) => ({ balance: eb('balance', '+', entry.cents) }))
    .where('id', '=', entry.account)
    .execute();
}

export function findTransfer(store: Store, reference: string): Promise<Entry | undefined> {
  return store
    .selectFrom('cash_ledger')
    .selectAll()
    .where('kind', '=', 'transfer')
    .where('reference', '=', reference)
    .executeTakeFirst();
}

export function listAccounts(store: Store): Promise<Pick<Account, 'id' | 'balance' | 'frozen'>[]> {
  return store
    .selectFrom('cash_accounts')
    .select(['id', 'balance', 'frozen'])
    .orderBy('id')
    .execute();
}
