// Invoices. Each takes all of an advertiser's charges that no earlier one has, and never changes.
import { toCsv } from '../../host/csv.ts';
import { groupBy } from '../../host/group-by.ts';
import type { Invoice } from '../../protocol/console/reports.ts';
import { decimalOf } from '../../protocol/money.ts';
import { dateOf, dayOf } from '../../protocol/time.ts';
import { byId } from '../campaigns/book.ts';
import type { Context } from '../context.ts';
import { listAdvertisers, lockAdvertisers, type Scope } from '../store/advertisers.ts';
import { recordAudit } from '../store/audit.ts';
import { loadBalances, saveBalances } from '../store/balances.ts';
import { newId } from '../store/ids.ts';
import { type ChargeSum, chargeSums, type InvoiceRow, insertInvoice } from '../store/invoices.ts';
import { atomically } from '../store/open.ts';
import { withInvoice } from './ledger.ts';

/** What each advertiser would be invoiced now, for those who owe anything. */
export async function draftInvoices({ store, config }: Context, scope: Scope): Promise<Invoice[]> {
  const sums = groupBy(await chargeSums(store, scope, null), ({ advertiser }) => advertiser);
  const unissued = { id: null, number: null, issued: null, currency: config.campaigns.currency };
  return (await listAdvertisers(store))
    .map(({ id, name }) => ({
      ...unissued,
      advertiser: { id, name },
      ...linesOf(sums.get(id) ?? []),
    }))
    .filter(({ total }) => total > 0);
}

export async function readInvoices({ store }: Context, rows: InvoiceRow[]): Promise<Invoice[]> {
  const ids = rows.map(({ id }) => id);
  const sums = groupBy(await chargeSums(store, null, ids), ({ invoice }) => invoice);
  const advertisers = byId(await listAdvertisers(store));
  return rows.map(({ id, number, advertiser, issued_day, currency }) => ({
    id,
    number,
    issued: dateOf(issued_day),
    advertiser: { id: advertiser, name: advertisers.get(advertiser)?.name ?? '' },
    currency,
    ...linesOf(sums.get(id) ?? []),
  }));
}

export async function issueInvoices(
  context: Context,
  scope: Scope,
  actor: string,
): Promise<Invoice[]> {
  const issued: Invoice[] = [];
  for (const { advertiser, currency } of await draftInvoices(context, scope)) {
    const rows = await atomically(context.store, async (tx) => {
      await lockAdvertisers(tx, [advertiser.id]);
      const sums = await chargeSums(tx, advertiser.id, null);
      const { total } = linesOf(sums);
      if (total === 0) return [];

      const at = context.now();
      const campaigns = sums.map(({ campaign }) => campaign);
      const invoice = { id: newId(), advertiser: advertiser.id, issued_day: dayOf(at), currency };
      const row = await insertInvoice(tx, invoice, campaigns);
      const balances = await loadBalances(tx);
      await saveBalances(tx, campaigns.map(balances.of).map(withInvoice));
      const detail = `no. ${row.number}: ${decimalOf(total)} ${currency}`;
      await recordAudit(tx, [
        { at, actor, advertiser: advertiser.id, action: 'invoice issued', detail },
      ]);
      return [row];
    });
    issued.push(...(await readInvoices(context, rows)));
  }
  return issued;
}

function linesOf(sums: ChargeSum[]): Pick<Invoice, 'lines' | 'total'> {
  const lines = sums.map((sum) => ({
    campaign: { id: sum.campaign, name: sum.name },
    from: dateOf(sum.first_day),
    to: dateOf(sum.last_day),
    views: sum.views,
    clicks: sum.clicks,
    viewsError: Math.round(Math.sqrt(sum.view_variance)),
    clicksError: Math.round(Math.sqrt(sum.click_variance)),
    free: Math.max(0, sum.free),
    amount: sum.amount,
  }));
  return { lines, total: lines.reduce((total, { amount }) => total + amount, 0) };
}

export function invoicesCsv(invoices: Invoice[]): string {
  const header =
    'invoice issued advertiser campaign from to views views_error clicks clicks_error free amount currency';
  const rows = invoices.flatMap(({ number, issued, advertiser, currency, lines }) =>
    lines.map((line) => [
      ...[number, issued, advertiser.name, line.campaign.name, line.from, line.to],
      ...[line.views, line.viewsError, line.clicks, line.clicksError],
      ...[line.free, line.amount].map((micros) => ({ decimal: decimalOf(micros) })),
      currency,
    ]),
  );
  return toCsv([header.split(' '), ...rows]);
}
