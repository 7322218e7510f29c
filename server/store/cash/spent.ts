// Coins that came back, and the payments that brought them.
import type { Store } from '../open.ts';

export interface Spent {
  coin: string;
  kid: string;
  /** The payment that was credited for it; null if it was reclaimed. */
  payment: string | null;
}

export interface StoredReceipt {
  payment: string;
  /** The whole payment, which is half of a proof of guilt if one of its coins comes again. */
  bytes: Uint8Array;
  credited: number;
  claimed: number;
  keep_until: number;
}

export interface SpentTables {
  cash_spent: Spent;
  cash_receipts: StoredReceipt;
}

export function findSpent(tx: Store, coins: string[]): Promise<Spent[]> {
  return tx.selectFrom('cash_spent').selectAll().where('coin', 'in', coins).execute();
}

export async function insertSpent(tx: Store, rows: Spent[]): Promise<void> {
  if (rows.length > 0) await tx.insertInto('cash_spent').values(rows).execute();
}

export async function depositedCoins(
  store: Store,
  kids: string[],
  after: string,
  limit: number,
): Promise<string[]> {
  const rows = await store
    .selectFrom('cash_spent')
    .select('coin')
    .where('coin', '>', after)
    .where('kid', 'in', kids)
    .where('payment', 'is not', null)
    .orderBy('coin')
    .limit(limit)
    .execute();
  return rows.map(({ coin }) => coin);
}

export function findReceipt(store: Store, payment: string): Promise<StoredReceipt | undefined> {
  return store
    .selectFrom('cash_receipts')
    .selectAll()
    .where('payment', '=', payment)
    .executeTakeFirst();
}

export async function insertReceipt(tx: Store, receipt: StoredReceipt): Promise<void> {
  await tx.insertInto('cash_receipts').values(receipt).execute();
}

export async function deleteOldReceipts(store: Store, today: number): Promise<void> {
  await store.deleteFrom('cash_receipts').where('keep_until', '<=', today).execute();
}
