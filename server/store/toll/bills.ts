// Bills that drivers have asked for, to pay in cash.
import type { Store } from '../open.ts';

export interface BillRow {
  id: string;
  account: string;
  cents: number;
  /** The id of the payment that was credited. */
  payment: string | null;
}

export interface BillTables {
  toll_bills: BillRow;
}

export async function insertBill(store: Store, bill: BillRow): Promise<void> {
  await store.insertInto('toll_bills').values(bill).execute();
}

export function billById(store: Store, id: string): Promise<BillRow | undefined> {
  return store.selectFrom('toll_bills').selectAll().where('id', '=', id).executeTakeFirst();
}

export async function markBillPaid(tx: Store, id: string, payment: string): Promise<void> {
  await tx.updateTable('toll_bills').set({ payment }).where('id', '=', id).execute();
}
