// Invoices. The lines of one are the sums of the charges that name it.
import { Refusal } from '../../protocol/errors.ts';
import type { Scope } from './advertisers.ts';
import type { Charge } from './charges.ts';
import { inChunks } from './chunks.ts';
import type { Store } from './open.ts';

export interface InvoiceRow {
  id: string;
  number: number;
  advertiser: string;
  issued_day: number;
  currency: string;
}

export interface InvoiceTables {
  invoices: InvoiceRow;
}

const SUMMED = ['views', 'clicks', 'view_variance', 'click_variance', 'amount', 'free'] as const;

export interface ChargeSum extends Pick<Charge, 'invoice' | 'campaign' | (typeof SUMMED)[number]> {
  advertiser: string;
  name: string;
  first_day: number;
  last_day: number;
}

/** Newest first. */
export function invoiceRows(store: Store, scope: Scope): Promise<InvoiceRow[]> {
  return store
    .selectFrom('invoices')
    .selectAll()
    .$if(scope !== null, (query) => query.where('advertiser', '=', scope))
    .orderBy('number', 'desc')
    .execute();
}

/** Each campaign's charges on each of these invoices, or with null those on none yet. */
export async function chargeSums(
  store: Store,
  scope: Scope,
  invoices: string[] | null,
): Promise<ChargeSum[]> {
  if (invoices?.length === 0) return [];
  const rows = await store
    .selectFrom('charges')
    .innerJoin('campaigns', 'campaigns.id', 'charges.campaign')
    .innerJoin('batches', 'batches.id', 'charges.batch')
    .select(['invoice', 'campaign', 'advertiser', 'name'])
    .select(({ fn }) => [fn.min('first_day').as('first_day'), fn.max('last_day').as('last_day')])
    .select(({ fn }) => SUMMED.map((column) => fn.sum(column).as(column)))
    .where((where) => (invoices ? where('invoice', 'in', invoices) : where('invoice', 'is', null)))
    .$if(scope !== null, (query) => query.where('advertiser', '=', scope))
    .groupBy(['invoice', 'campaign', 'advertiser', 'name'])
    .orderBy('name')
    .execute();
  return rows.map(
    (row) =>
      ({
        ...row,
        ...Object.fromEntries(SUMMED.map((key) => [key, Number(row[key])])),
      }) as ChargeSum,
  );
}

/** Gives it the next number, and puts on it all charges of these campaigns that are on none yet. */
export async function insertInvoice(
  tx: Store,
  invoice: Omit<InvoiceRow, 'number'>,
  campaigns: string[],
): Promise<InvoiceRow> {
  const last = await tx
    .selectFrom('invoices')
    .select(({ fn }) => fn.max('number').as('number'))
    .executeTakeFirst();
  const row = await tx
    .insertInto('invoices')
    .values({ ...invoice, number: (last?.number ?? 0) + 1 })
    .onConflict((conflict) => conflict.column('number').doNothing())
    .returningAll()
    .executeTakeFirst();
  if (!row) throw new Refusal('conflict', 'someone else is issuing invoices; try again');
  for (const chunk of inChunks(campaigns)) {
    await tx
      .updateTable('charges')
      .set({ invoice: row.id })
      .where('invoice', 'is', null)
      .where('campaign', 'in', chunk)
      .execute();
  }
  return row;
}
