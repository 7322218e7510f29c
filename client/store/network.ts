// What the background knows of the network, holds for it, and has sent to it.
import { z } from 'zod';
import { Hash } from '../../protocol/bytes.ts';
import { CatalogAd, CreativePlace, PirParams } from '../../protocol/catalog.ts';
import { Manifest } from '../../protocol/manifest.ts';
import type { BallotRecord, FailedCreative, RequestRecord } from '../api/activity.ts';
import { REQUEST_PURPOSES } from '../api/activity.ts';
import { AdLabel, Reason } from './counting.ts';
import { Bytes, list, optional } from './record.ts';

/** Followed by a hash. */
export const FILES = 'file/';
export const CREATIVES = 'creative/';
/** Followed by the slice's index. */
export const PAD_SLICES = 'pad/';

/** A digest of the server and trustees that the records below belong to. */
export const PINNED = optional('pinned', Hash);

/** A manifest and a catalog that fit each other. They change in one transaction. */
const Network = z.object({
  manifestId: Hash,
  manifestFile: Hash,
  manifest: Manifest,
  edition: z.int(),
  editionsSeen: z.array(z.int()),
  /** An edition to move to after the next ballot. */
  moveTo: z.int().nullable(),
  catalog: Hash,
  serial: z.int(),
  /** When the catalog was signed, or when it arrived if that is earlier. */
  published: z.number(),
  lastDay: z.int(),
  ads: z.int(),
  chainBrokenAt: z.number().nullable(),
  confirmedAt: z.number(),
  country: z.string().nullable(),
});
export type Network = z.infer<typeof Network>;
export const NETWORK = optional('network', Network);

/** The last catalog offered. It is kept even if refused, so that it is not downloaded again. */
export const OFFERED = optional('offered', Hash);
/** The pages that are stored only for a catalog that has not been accepted. */
export const OFFERED_PAGES = optional('offeredPages', z.array(Hash));

const ShelfAd = CatalogAd.extend({ creative: CreativePlace });
export type ShelfAd = z.infer<typeof ShelfAd>;
/** The catalog's ads whose creatives are stored: all that a tab reads of the catalog. */
export const SHELF = list('shelf', ShelfAd);
/** The catalog whose masks, packs and taxonomy have all arrived. */
export const STOCKED = optional('stocked', Hash);

export const DEVICE = optional('device', z.object({ secret: Bytes, enrolled: z.boolean() }));

/** A token is null once it is spent. */
const DayTokens = z.object({ day: z.int(), ballot: Bytes.nullable(), fetch: Bytes.nullable() });
export const TOKENS = optional('tokens', z.object({ manifest: Hash, days: z.array(DayTokens) }));
const Blinds = z.object({ manifest: Hash, firstDay: z.int(), state: Bytes, body: Bytes });
export type Blinds = z.infer<typeof Blinds>;
export const BLINDS = optional('blinds', Blinds);

const Pad = z.object({ manifest: Hash, secret: Bytes });
export type Pad = z.infer<typeof Pad>;
export const PAD = optional('pad', Pad);

/** The one sealed ballot that has no receipt yet. */
const Outbox = z.object({ upload: Bytes, operatorKey: z.string(), lastDay: z.int() });
export type Outbox = z.infer<typeof Outbox>;
export const OUTBOX = optional('outbox', Outbox);

/** A PIR request, from when it is made until its answer is decoded. */
const Query = z.object({
  day: z.int(),
  catalog: Hash,
  upload: Bytes,
  secret: Bytes,
  params: PirParams,
  groups: z.array(z.object({ seed: Hash, mask: Hash })),
  /** For each shard. */
  wanted: z.array(ShelfAd.nullable()),
  answer: Bytes.nullable(),
});
export type Query = z.infer<typeof Query>;
export const QUERY = optional('query', Query);

const Fault = z.object({ at: z.number(), code: z.string(), message: z.string() });
const Due = z.object({ at: z.number(), failures: z.int(), fault: Fault.nullable() });
export type Due = z.infer<typeof Due>;
/** In the order in which their faults matter. */
export const TASKS = ['sync', 'tokens', 'send', 'fetch', 'seal'] as const;
export type Task = (typeof TASKS)[number];
export type Schedule = Record<Task, Due>;
export const SCHEDULE = optional<Schedule>('schedule', z.record(z.enum(TASKS), Due));

const Occurrence = z.enum(['none', 'repeat', 'first']);
export const BALLOTS = list<BallotRecord>(
  'ballots',
  z.object({
    sha256: Hash,
    size: z.int(),
    excerpt: z.string(),
    sealedAt: z.number(),
    manifest: Hash,
    day: z.int(),
    bucket: z.object({
      edition: z.int(),
      language: z.string().nullable(),
      country: z.string().nullable(),
    }),
    key: z.string(),
    lines: z.array(
      AdLabel.extend({
        views: z.int(),
        firstView: z.boolean(),
        reason: Reason,
        click: Occurrence,
        conversion: Occurrence,
      }),
    ),
    state: z.enum(['sending', 'accepted', 'refused', 'expired']),
    receipt: z.string().nullable(),
    fault: Fault.nullable(),
    inclusion: z
      .union([
        z.object({ state: z.enum(['waiting', 'missing']), at: z.number() }),
        z.object({ state: z.literal('opened'), at: z.number(), ballots: z.int() }),
      ])
      .nullable(),
  }),
);

export const REQUESTS = list<RequestRecord>(
  'requests',
  z.object({
    at: z.number(),
    purpose: z.enum(REQUEST_PURPOSES),
    method: z.enum(['GET', 'POST']),
    url: z.string(),
    sent: z.int(),
    received: z.int(),
    outcome: z.string(),
  }),
);

export const FAILED_CREATIVES = list<FailedCreative>(
  'failed',
  z.object({ at: z.number(), ad: z.string(), catalog: Hash }),
);
