// Drivers' accounts and their ledgers. An entry has a day and never a time.
import { sql } from 'kysely';
import type { Billing, EntryKind } from '../../../protocol/toll/driver.ts';
import { locked, type Store } from '../open.ts';

export interface AccountRow {
  /** The account's public key. */
  id: string;
  /** Null once the plate has moved to another account. */
  plate: string | null;
  billing: Billing;
  balance: number;
  entries: number;
}

export interface Entry {
  account: string;
  /** What it is for. An account has one entry for each, so posting again does nothing. */
  reference: string;
  kind: EntryKind;
  /** The month whose revenue it belongs to. */
  month: number;
  day: number;
  tokens: number;
  /** What it adds to the balance. */
  amount: number;
}

export interface InvitationRow {
  /** The hash of its code. */
  id: string;
  plate: string;
  billing: Billing;
}

export interface AccountTables {
  toll_accounts: AccountRow;
  toll_ledger: Entry & { number: number };
  toll_invitations: InvitationRow;
}

export function accountById(store: Store, id: string): Promise<AccountRow | undefined> {
  return store.selectFrom('toll_accounts').selectAll().where('id', '=', id).executeTakeFirst();
}

export function accountByPlate(store: Store, plate: string): Promise<AccountRow | undefined> {
  return store
    .selectFrom('toll_accounts')
    .selectAll()
    .where('plate', '=', plate)
    .executeTakeFirst();
}

export function listAccounts(store: Store): Promise<AccountRow[]> {
  return store.selectFrom('toll_accounts').selectAll().orderBy('plate').orderBy('id').execute();
}

export async function countAccounts(store: Store): Promise<number> {
  const { count } = await store
    .selectFrom('toll_accounts')
    .select((eb) => eb.fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();
  return count;
}

/** False if the key or the plate has an account. */
export async function insertAccount(
  store: Store,
  account: Pick<AccountRow, 'id' | 'plate' | 'billing'>,
): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await store
    .insertInto('toll_accounts')
    .values({ ...account, balance: 0, entries: 0 })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  return Boolean(numInsertedOrUpdatedRows);
}

export async function releasePlate(store: Store, plate: string): Promise<void> {
  await store
    .updateTable('toll_accounts')
    .set({ plate: null })
    .where('plate', '=', plate)
    .execute();
}

/** The account, which nobody else can change until the transaction ends. */
export function lockAccount(tx: Store, id: string): Promise<AccountRow> {
  const row = tx.selectFrom('toll_accounts').selectAll().where('id', '=', id);
  return locked(tx, row).executeTakeFirstOrThrow();
}

/** False if it was posted before. */
export async function postEntry(tx: Store, entry: Entry): Promise<boolean> {
  const { entries, balance } = await lockAccount(tx, entry.account);
  const { numInsertedOrUpdatedRows } = await tx
    .insertInto('toll_ledger')
    .values({ ...entry, number: entries })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  if (!numInsertedOrUpdatedRows) return false;
  await tx
    .updateTable('toll_accounts')
    .set({ entries: entries + 1, balance: balance + entry.amount })
    .where('id', '=', entry.account)
    .execute();
  return true;
}

export type Line = Omit<Entry, 'account' | 'reference'>;

/** Newest first. One day's entries of a kind are one line. */
export function linesOf(store: Store, account: string, limit: number): Promise<Line[]> {
  return store
    .selectFrom('toll_ledger')
    .select(({ fn }) => [
      'kind',
      'month',
      'day',
      fn.sum<number>('tokens').as('tokens'),
      fn.sum<number>('amount').as('amount'),
    ])
    .where('account', '=', account)
    .groupBy(['kind', 'month', 'day'])
    .orderBy(sql`max(number)`, 'desc')
    .limit(limit)
    .execute();
}

export function ledgerTotals(store: Store): Promise<Omit<Line, 'day'>[]> {
  return store
    .selectFrom('toll_ledger')
    .select(({ fn }) => [
      'kind',
      'month',
      fn.sum<number>('tokens').as('tokens'),
      fn.sum<number>('amount').as('amount'),
    ])
    .groupBy(['kind', 'month'])
    .execute();
}

/** It replaces an earlier invitation for the plate. */
export async function insertInvitation(store: Store, row: InvitationRow): Promise<void> {
  await store
    .insertInto('toll_invitations')
    .values(row)
    .onConflict((conflict) => conflict.column('plate').doUpdateSet(row))
    .execute();
}

export function takeInvitation(
  tx: Store,
  id: string,
  plate: string,
): Promise<InvitationRow | undefined> {
  return tx
    .deleteFrom('toll_invitations')
    .where('id', '=', id)
    .where('plate', '=', plate)
    .returningAll()
    .executeTakeFirst();
}
