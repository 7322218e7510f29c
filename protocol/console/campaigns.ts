// Campaigns and ads as the console API shows and changes them.
import { z } from 'zod';
import { base64 } from '../bytes.ts';
import { Cells, Change, DateOrder, FileFormat, Finding, IMPORT_LIMITS } from '../campaign-file.ts';
import { Id } from '../catalog.ts';
import { Micros } from '../money.ts';
import { ForAdvertiser, IsoDate, Named, Time } from './common.ts';

export const Status = z.enum(['active', 'paused', 'ended']);
export const Review = z.enum(['pending', 'approved', 'rejected']);

/** From the nearest to serving to the furthest. A campaign has the state of its best ad. */
export const ServingState = z.enum([
  'serving',
  'no_audience',
  'rate_zero',
  'publishing',
  'no_slot',
  'not_started',
  'budget_spent',
  'in_review',
  'paused',
  'rejected',
  'ended',
  'no_ads',
]);
export type ServingState = z.infer<typeof ServingState>;

export const Serving = z.object({ state: ServingState, explanation: z.string() });
export type Serving = z.infer<typeof Serving>;

export const CampaignView = z.object({
  id: Id,
  name: z.string(),
  advertiser: Named,
  status: Status,
  serving: Serving,
  ads: z.int(),
  start: IsoDate.nullable(),
  end: IsoDate.nullable(),
  budget: Micros.nullable(),
  dailyBudget: Micros.nullable(),
  spend: Micros,
  free: Micros.describe('Delivered but not billed, in millionths'),
  rate: z.number().nullable().describe("Today's chance that a device considers it"),
  published: Time.nullable().describe('When a catalog was last published'),
});
export type CampaignView = z.infer<typeof CampaignView>;

export const AdView = z.object({
  id: Id,
  campaign: Named,
  advertiser: Named,
  cells: Cells,
  review: Review,
  reviewNote: z.string().nullable(),
  stamp: z.string().describe('Changes whenever the ad needs a new review'),
  serving: Serving,
});
export type AdView = z.infer<typeof AdView>;

const FileName = z.string().min(1).max(256);
export const ImageUpload = z.strictObject({
  name: FileName,
  data: base64(IMPORT_LIMITS.imageBytes),
});

const DryRun = z.boolean().default(false).describe('Report errors and changes, and save nothing');

export const ImportRequest = z.strictObject({
  file: z.strictObject({ name: FileName, data: base64(IMPORT_LIMITS.fileBytes) }),
  images: z.array(ImageUpload).max(4096).default([]),
  advertiser: ForAdvertiser,
  dates: DateOrder.optional(),
  defaults: Cells.optional().describe('Values for the cells that the file leaves blank'),
  corrections: z
    .array(
      z.strictObject({ row: z.int(), column: z.string().max(256), value: z.string().max(20_000) }),
    )
    .max(IMPORT_LIMITS.findings)
    .optional()
    .describe("Cells to take in place of the file's"),
  dryRun: DryRun,
});

export const AdEdit = z.strictObject({
  cells: Cells,
  image: ImageUpload.optional(),
  dryRun: DryRun,
});

export const CampaignEdit = z.strictObject({
  id: Id,
  status: Status.optional(),
  budget: z.string().max(60).optional().describe('Such as "1500.00"; "[]" erases it'),
  daily_budget: z.string().max(60).optional(),
  dryRun: DryRun,
});

export const Outcome = z.object({
  saved: z.boolean(),
  format: FileFormat.nullable(),
  errors: z.array(Finding),
  warnings: z.array(Finding),
  added: z.int(),
  changed: z.int(),
  unchanged: z.int(),
  changes: z.array(Change).describe('The first 500'),
  ads: z
    .array(z.object({ id: Id, campaign: Id, cells: Cells, image: z.base64().nullable() }))
    .describe('The first 12 new or changed ads, each with its WebP image if that is new'),
});
export type Outcome = z.infer<typeof Outcome>;

export const Verdicts = z.strictObject({
  ads: z
    .array(z.strictObject({ id: Id, stamp: z.string().max(64) }))
    .min(1)
    .max(1000),
  verdict: z.enum(['approved', 'rejected']),
  note: z
    .string()
    .trim()
    .max(500)
    .regex(/^[^\p{Cc}]*$/u, 'needs one line of text')
    .default(''),
});
