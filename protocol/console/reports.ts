// Reports and invoices.
import { z } from 'zod';
import { Id } from '../catalog.ts';
import { COUNTERS } from '../manifest.ts';
import { Currency, Micros } from '../money.ts';
import { ForAdvertiser, IsoDate, Named } from './common.ts';

export const Grouping = z.enum(['day', 'campaign', 'ad', 'bucket']);
export type Grouping = z.infer<typeof Grouping>;

export const ReportQuery = z.strictObject({
  by: Grouping.default('campaign'),
  from: IsoDate.optional().describe('By default the first day with ballots'),
  to: IsoDate.optional().describe('By default today'),
  advertiser: ForAdvertiser,
  campaign: Id.optional(),
});
export type ReportQuery = z.infer<typeof ReportQuery>;

export const DayState = z.enum(['open', 'awaiting_trustees', 'merged', 'final', 'unopened']);
export type DayState = z.infer<typeof DayState>;

const PerCounter = z.record(z.enum(COUNTERS), z.number());

export const Figures = z.object({
  counts: PerCounter,
  error: PerCounter.describe('One standard error of the noise in each count'),
  ctr: z.number().nullable(),
  spend: Micros,
});
export type Figures = z.infer<typeof Figures>;

export const ReportRow = z.object({
  key: z.string().describe('A date, an id, a bucket, or "other" for folded rows'),
  label: z.string(),
  detail: z.string(),
  state: DayState.optional(),
  figures: Figures.nullable().describe('Null while nothing is opened, or if folded into "other"'),
  batches: z.array(z.string()).optional().describe("A day's opened batches"),
  folded: z.boolean().optional(),
  budgetLeft: Micros.optional(),
  image: z.string().optional().describe("The ad's stamp, if it has an image"),
});
export type ReportRow = z.infer<typeof ReportRow>;

export const Report = z.object({
  by: Grouping,
  from: IsoDate,
  to: IsoDate,
  currency: Currency,
  counters: z.array(z.enum(COUNTERS)).describe("Those that the network's ballots hold"),
  total: Figures.nullable(),
  ballots: z
    .object({ opened: z.int(), waiting: z.int(), unopened: z.int() })
    .describe('Of the whole network'),
  foldedBelow: z.int().describe('Rows with fewer views are folded'),
  rowCount: z.int(),
  rows: z.array(ReportRow),
});
export type Report = z.infer<typeof Report>;

export const REPORT_CAVEAT =
  'Each ballot proves that it counts no more than one device may. It cannot prove that a person looked.';

export const InvoiceLine = z.object({
  campaign: Named,
  from: IsoDate,
  to: IsoDate,
  views: z.int(),
  clicks: z.int(),
  viewsError: z.number(),
  clicksError: z.number(),
  free: Micros.describe('Delivered but not billed, in millionths'),
  amount: Micros,
});
export type InvoiceLine = z.infer<typeof InvoiceLine>;

export const Invoice = z.object({
  id: Id.nullable().describe('Null for what has not been invoiced yet'),
  number: z.int().nullable(),
  issued: IsoDate.nullable(),
  advertiser: Named,
  currency: Currency,
  lines: z.array(InvoiceLine),
  total: Micros,
});
export type Invoice = z.infer<typeof Invoice>;
