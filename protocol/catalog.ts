// The catalog names the pages of one edition's ads. The operator signs it, and all the edition's
// devices get the same one. An ad holds what a device needs to choose, never a price or a budget.
import { z } from 'zod';
import { Country, Edition, Language } from './bucket.ts';
import { Hash, hex } from './bytes.ts';
import { MAX_CREATIVE_BYTES } from './creative.ts';
import { MAX_ADS } from './manifest.ts';
import type { DocumentKind } from './signed.ts';
import { Day } from './time.ts';

/** The largest published file of any kind, and the most that a catalog's pages may add up to. */
export const MAX_FILE_BYTES = 128 * 2 ** 20;
/** The signed file alone. */
export const MAX_CATALOG_BYTES = 2 ** 20;
/** All the packs of a catalog whose devices download every one. */
export const MAX_PACKS_BYTES = 200 * 2 ** 20;
export const PAGE_SLOTS = 1024;

/** Names an ad, a campaign or an advertiser, and says nothing about it. */
export const Id = hex(8);

/** Such as `travel/rail`. A topic matches its descendants. */
export const TopicPath = z
  .string()
  .max(200)
  .regex(/^[a-z0-9-]+(\/[a-z0-9-]+)*$/, 'needs a path such as "travel/rail"');

/** In the viewer's local time. Weekday 0 is Sunday; minutes run from `from` up to `to`. */
export const TimeWindow = z.object({
  weekday: z.int().min(0).max(6),
  from: z.int().min(0).max(1439),
  to: z.int().min(1).max(1440),
});

/** Fixed fields, not rules to interpret. An absent field sets no limit. */
export const Targeting = z.object({
  firstDay: Day.optional(),
  lastDay: Day.optional(),
  countries: z.array(Country).max(256).optional(),
  languages: z.array(Language).max(256).optional(),
  schedule: z.array(TimeWindow).max(49).optional(),
  topics: z.array(TopicPath).max(32).optional(),
  notTopics: z.array(TopicPath).max(32).optional(),
  keywords: z.array(z.string().min(1).max(80)).max(200).optional(),
  /** Views of the campaign on one device. */
  capDay: z.int().min(1).optional(),
  capWeek: z.int().min(1).optional(),
  capTotal: z.int().min(1).optional(),
});
export type Targeting = z.infer<typeof Targeting>;

/** What the operator's campaigns say of an ad. */
export const AdTerms = z.object({
  id: Id,
  campaign: Id,
  advertiser: Id,
  targeting: Targeting,
  weight: z.number().positive(),
  /** The chance that a device considers the campaign for a placement. Pacing steers it. */
  rate: z.number().min(0).max(1),
  /** The operator's own ad, shown only when no paid ad fits. */
  house: z.boolean().optional(),
  /** A page of the landing site that counts as a conversion. `*` stands for any text. */
  conversionUrl: z.string().max(500).optional(),
});
export type AdTerms = z.infer<typeof AdTerms>;

export const CreativePlace = z.object({
  sha256: Hash,
  length: z.int().min(1).max(MAX_CREATIVE_BYTES),
  /** Where its bytes are published: an index into `packs`, and an offset into that file. */
  pack: z.int().min(0),
  offset: z.int().min(0),
  /** Its PIR record. Absent in bundle mode. */
  record: z.object({ shard: z.int().min(0), index: z.int().min(0) }).optional(),
});
export type CreativePlace = z.infer<typeof CreativePlace>;

export const CatalogAd = AdTerms.extend({
  slot: z.int().min(0),
  /** Null once the ad no longer shows. It keeps its slot for events that still wait. */
  creative: CreativePlace.nullable(),
});
export type CatalogAd = z.infer<typeof CatalogAd>;

/** The core's `pirShape` checks their limits. */
export const PirParams = z.object({ shardSize: z.int(), symbols: z.int(), blocks: z.int() });
export type PirParams = z.infer<typeof PirParams>;

export const Delivery = z.discriminatedUnion('mode', [
  /** Every device downloads every pack. */
  z.object({ mode: z.literal('bundle') }),
  z.object({
    mode: z.literal('pir'),
    params: PirParams,
    groups: z.array(z.object({ seed: hex(32), mask: Hash })).max(32),
  }),
]);
export type Delivery = z.infer<typeof Delivery>;

const NamedFile = z.object({ file: Hash, length: z.int().min(1) });

export const Catalog = z.object({
  version: z.literal(1),
  /** The id of the manifest whose slots these are. */
  manifest: Hash,
  edition: Edition,
  /** Rises by one along an edition's chain, across epochs too. */
  serial: z.int().min(1),
  /** The file of the edition's catalog before this one. */
  previous: Hash.nullable(),
  /** When it was signed, in milliseconds. It tells an old catalog from a new one that forks. */
  published: z.int().min(0),
  /** The last day on which it may be used. */
  lastDay: Day,
  delivery: Delivery,
  /** Files of concatenated creatives. */
  packs: z.array(NamedFile).max(4096),
  /** The file of the operator's own topics and hosts, if it has imported any. */
  taxonomy: Hash.nullable(),
  /** Page i has the ads of the `PAGE_SLOTS` slots from i × `PAGE_SLOTS`. */
  pages: z
    .array(NamedFile)
    .max(MAX_ADS / PAGE_SLOTS)
    .refine(
      (pages) => pages.reduce((sum, { length }) => sum + length, 0) <= MAX_FILE_BYTES,
      `may have ${MAX_FILE_BYTES} bytes in all`,
    ),
});
export type Catalog = z.infer<typeof Catalog>;

/** A catalog goes by the hash of its signed file: in the directory, the chain and PIR requests. */
export const CATALOG: DocumentKind<Catalog> = { name: 'catalog', schema: Catalog };
