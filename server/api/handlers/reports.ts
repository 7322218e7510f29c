// Reports and invoices.
import type { Invoice, Report } from '../../../protocol/console/reports.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { draftInvoices, invoicesCsv, issueInvoices, readInvoices } from '../../billing/invoices.ts';
import { loadBook } from '../../campaigns/book.ts';
import { buildReport, reportCsv, smallestCell } from '../../reports/report.ts';
import { invoiceRows } from '../../store/invoices.ts';
import { auditBundle } from '../../tally/bundle.ts';
import { type Call, type Handlers, paged, scopeOf } from '../call.ts';

async function reportFor(call: Call<'getReport' | 'exportReport'>): Promise<Report> {
  const { context, caller, input } = call;
  const query = { ...input, advertiser: (await scopeOf(call)) ?? undefined };
  return buildReport(context, query, caller.scope === null ? 0 : smallestCell(context.config));
}

async function invoiceFor({
  context,
  caller,
  input,
}: Call<'getInvoice' | 'exportInvoice'>): Promise<Invoice> {
  const rows = (await invoiceRows(context.store, caller.scope)).filter(({ id }) => id === input.id);
  const [invoice] = await readInvoices(context, rows);
  if (!invoice) throw new Refusal('not_found', `there is no invoice ${input.id}`);
  return invoice;
}

export const reportHandlers = {
  async getReport(call) {
    const report = await reportFor(call);
    return { ...report, rows: paged(report.rows, call.input) };
  },

  async exportReport(call) {
    const report = await reportFor(call);
    return {
      name: `report-by-${report.by}-${report.from}-${report.to}.csv`,
      bytes: reportCsv(report),
    };
  },

  async exportBundle(call) {
    const { context, caller, input } = call;
    if (caller.scope !== null && smallestCell(context.config) > 1) {
      throw new Refusal(
        'forbidden',
        'a bundle shows the small counts that reports fold; ask the operator for it',
      );
    }
    const scope = await scopeOf(call);
    const ads =
      scope === null ? null : (await loadBook(context.store, scope)).ads.map(({ id }) => id);
    return {
      name: `bundle-${input.id}.json`,
      bytes: JSON.stringify(await auditBundle(context, input.id, ads)),
    };
  },

  async listInvoices(call) {
    const { context, input } = call;
    const scope = await scopeOf(call);
    const drafts = await draftInvoices(context, scope);
    const rows = await invoiceRows(context.store, scope);
    const first = paged(drafts, input);
    const rest = {
      offset: Math.max(0, input.offset - drafts.length),
      limit: input.limit - first.length,
    };
    return {
      total: drafts.length + rows.length,
      items: [...first, ...(await readInvoices(context, paged(rows, rest)))],
    };
  },

  getInvoice: invoiceFor,

  async exportInvoice(call) {
    const invoice = await invoiceFor(call);
    return { name: `invoice-${invoice.number}.csv`, bytes: invoicesCsv([invoice]) };
  },

  issueInvoices: async (call) =>
    issueInvoices(call.context, await scopeOf(call), call.caller.actor),
} satisfies Partial<Handlers>;
