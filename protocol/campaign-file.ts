// The columns of a campaign file, its limits, and what checking or importing one reports.
import { z } from 'zod';

export const FIELDS = [
  'campaign',
  'group',
  'ad_id',
  'status',
  'headline',
  'description',
  'advertiser',
  'url',
  'image',
  'start',
  'end',
  'daily_budget',
  'budget',
  'cpm',
  'cpc',
  'languages',
  'countries',
  'schedule',
  'topics',
  'not_topics',
  'keywords',
  'conversion_url',
  'cap_day',
  'cap_week',
  'cap_total',
] as const;
export type Field = (typeof FIELDS)[number];

export const IMPORT_LIMITS = {
  fileBytes: 32 * 2 ** 20,
  rows: 262_144,
  imageBytes: 8 * 2 ** 20,
  imagePixels: 25_000_000,
  /** All new and changed creatives. Each has its own copy of an image that ads share. */
  creativesBytes: 512 * 2 ** 20,
  /** One request: the file and its images, in base64. */
  requestBytes: 64 * 2 ** 20,
  /** Checking stops at this many errors. */
  findings: 1000,
} as const;

/** Fields spelled as in a file. A missing or blank one keeps its value, and `[]` erases it. */
export const Cells = z.partialRecord(z.enum(FIELDS), z.string().max(20_000));
export type Cells = z.infer<typeof Cells>;

export const DateOrder = z.enum(['dmy', 'mdy']);
export type DateOrder = z.infer<typeof DateOrder>;

/** `row` and `column` are null for a matter of the whole file. */
export const Finding = z.object({
  row: z.int().nullable(),
  column: z.string().nullable(),
  /** The cell as it stands. */
  value: z.string().nullable(),
  /** The cause, then the fix. */
  message: z.string(),
});
export type Finding = z.infer<typeof Finding>;

export const FileFormat = z.enum(['blindtab', 'google', 'microsoft', 'ethicalads']);
export type FileFormat = z.infer<typeof FileFormat>;

export const Change = z.object({
  kind: z.enum(['campaign', 'ad']),
  action: z.enum(['add', 'update']),
  row: z.int().nullable(),
  campaign: z.string(),
  /** Null for a campaign. */
  headline: z.string().nullable(),
  fields: z.array(z.object({ field: z.enum(FIELDS), from: z.string(), to: z.string() })),
  needsReview: z.boolean(),
});
export type Change = z.infer<typeof Change>;

/** Such as `ads.csv row 14, end: is before the start…`. */
export function describeFinding(file: string, { row, column, message }: Finding): string {
  const place = [row === null ? file : `${file} row ${row}`, column].filter(Boolean).join(', ');
  return `${place}: ${message}`;
}
