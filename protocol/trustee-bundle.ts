// An audit bundle: one batch's totals, and all that anyone needs to check them offline.
import { z } from 'zod';
import { Hash } from './bytes.ts';
import { Id } from './catalog.ts';
import { COUNTERS, type Counters, MAX_ADS } from './manifest.ts';
import { type DocumentKind, Signed } from './signed.ts';

export const MAX_BUNDLE_BYTES = 500 * 2 ** 20;

const Slot = z
  .int()
  .min(0)
  .max(MAX_ADS - 1);

/** The operator's word for what no trustee sees: the ballots' sum, and which ad has which slot. */
export const SumStatement = z.object({
  version: z.literal(1),
  /** The id of the batch's request. */
  request: Hash,
  /** False in an advertiser's bundle, whose sum is blank outside the slots listed. */
  whole: z.boolean(),
  ads: z.array(z.object({ slot: Slot, ad: Id })).max(MAX_ADS),
  /** The file of the sum, before noise is added. */
  sum: Hash,
});
export type SumStatement = z.infer<typeof SumStatement>;
export const SUM_STATEMENT: DocumentKind<SumStatement> = {
  name: 'sum statement',
  schema: SumStatement,
};

const counters = Object.fromEntries(COUNTERS.map((name) => [name, z.int32()]));

/** Under noise, a slot with no ad has counts too. */
export const TotalsRow = z.object({
  slot: Slot,
  ad: Id.nullable(),
  ...(counters as Record<keyof Counters, z.ZodInt32>),
});
export type TotalsRow = z.infer<typeof TotalsRow>;

export const AuditBundle = z.object({
  version: z.literal(1),
  /** A slot with no row counts as all zeros. */
  totals: z.array(TotalsRow).max(MAX_ADS),
  manifest: Signed,
  request: Signed,
  statement: Signed,
  /** Each trustee's noise ballot and the file of its decryption share, in the manifest's order. */
  noise: z.array(Signed).max(5),
  shares: z.array(Hash).max(5),
  /** In base64, every file that the above name by hash. */
  files: z.array(z.string()).max(32),
});
export type AuditBundle = z.infer<typeof AuditBundle>;
