// The manifest fixes an epoch's keys and rules. Every trustee signs it ahead of time.
import { z } from 'zod';
import { BucketChoices } from './bucket.ts';
import { Hash, hex, PublicKey } from './bytes.ts';
import type { DocumentKind } from './signed.ts';
import { Day } from './time.ts';

export const MAX_ADS = 131_072;
export const MAX_EPOCH_DAYS = 30;
/** A ballot is accepted for this many days after its manifest's last. */
export const GRACE_DAYS = 7;

export const Layout = z.enum(['lean', 'full', 'wide']);
export type Layout = z.infer<typeof Layout>;

/** The most ballots that a batch of each layout can hold. */
export const LARGEST_BATCH: Record<Layout, number> = {
  lean: 2 ** 14,
  full: 2 ** 14,
  wide: 2 ** 20,
};

export const Profile = z.enum(['exact', 'noised']);
export type Profile = z.infer<typeof Profile>;

/** Each trustee's noise: on views, first views and reasons, and on the other counters. */
export const SIGMAS: Record<Profile, { viewSigma: number; flagSigma: number }> = {
  exact: { viewSigma: 0, flagSigma: 0 },
  noised: { viewSigma: 32, flagSigma: 8 },
};

/** What the core needs to know of an epoch. */
export const Rules = z.object({
  ads: z.int().min(1).max(MAX_ADS),
  layout: Layout,
  trustees: z.int().min(1).max(5),
  maxBatch: z.int().min(1).max(LARGEST_BATCH.wide),
  viewSigma: z.int().min(0),
  flagSigma: z.int().min(0),
});
export type Rules = z.infer<typeof Rules>;

export const Trustee = z.object({ name: z.string().min(1).max(80), key: PublicKey });
export type Trustee = z.infer<typeof Trustee>;

export const Trustees = z
  .array(Trustee)
  .min(1)
  .max(5)
  .refine((all) => new Set(all.map(({ key }) => key)).size === all.length, 'lists a key twice');

/** What the operator proposes, before the trustees have made keys. */
export const EpochPlan = z
  .object({
    version: z.literal(1),
    firstDay: Day,
    lastDay: Day,
    rules: Rules,
    minBatch: z.int().min(1),
    buckets: BucketChoices,
    trustees: Trustees,
    /** Signs catalogs and receipts. */
    operatorKey: PublicKey,
    tokenKey: hex(32),
  })
  .refine(({ firstDay, lastDay }) => lastDay >= firstDay && lastDay - firstDay < MAX_EPOCH_DAYS, {
    error: `an epoch lasts 1 to ${MAX_EPOCH_DAYS} days`,
  })
  .refine(({ rules, trustees }) => rules.trustees === trustees.length, {
    error: 'the rules count another number of trustees than are listed',
  })
  .refine(({ rules, minBatch }) => minBatch <= rules.maxBatch, {
    error: 'the smallest batch is larger than the largest',
  });
export type EpochPlan = z.infer<typeof EpochPlan>;

export const Manifest = EpochPlan.safeExtend({
  /** The file of each trustee's key share, in the order of `trustees`. */
  shares: z.array(Hash).min(1).max(5),
  /** The file of the combined ballot keys. */
  keys: Hash,
});
export type Manifest = z.infer<typeof Manifest>;

/** Its id is the `documentId` of its body. */
export const MANIFEST: DocumentKind<Manifest> = { name: 'manifest', schema: Manifest };

/** The counters of one ad, in the order in which the core returns totals. */
export const COUNTERS = [
  'views',
  'clicks',
  'conversions',
  'firstViews',
  'firstClicks',
  'firstConversions',
  'byInterest',
  'bySearch',
] as const;
export type Counters = Record<(typeof COUNTERS)[number], number>;
