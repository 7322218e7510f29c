// What was shown and what was done with it. Lists are oldest first.
import { z } from 'zod';
import { Hash } from '../../protocol/bytes.ts';
import { list, optional } from './record.ts';

export const Reason = z.enum(['none', 'interest', 'search']);
export const AdLabel = z.object({ ad: z.string(), headline: z.string(), advertiser: z.string() });

const TopicName = z.object({ path: z.string(), name: z.string() });
const Fact = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('topic'), topic: TopicName, origin: z.enum(['ticked', 'history']) }),
  z.object({ kind: z.literal('search'), keyword: z.string() }),
  z.object({ kind: z.literal('country'), country: z.string() }),
  z.object({ kind: z.literal('language'), language: z.string() }),
  z.object({ kind: z.literal('schedule') }),
  z.object({ kind: z.literal('everyone') }),
  z.object({ kind: z.literal('house') }),
]);

export const Caps = z.object({
  capDay: z.int().optional(),
  capWeek: z.int().optional(),
  capTotal: z.int().optional(),
});
export type Caps = z.infer<typeof Caps>;

/** One ad in one tab. */
const Placement = z.object({
  id: z.string(),
  label: AdLabel,
  campaign: z.string(),
  advertiser: z.string(),
  creative: Hash,
  host: z.string(),
  conversionUrl: z.string().nullable(),
  caps: Caps,
  topics: z.array(TopicName),
  reason: Reason,
  why: z.array(Fact),
  viewed: z.boolean(),
  clicked: z.boolean(),
});
export type Placement = z.infer<typeof Placement>;
export const PLACEMENTS = list('placements', Placement);

/** A reading of the clock, and of a second one that never runs backwards. */
const Moment = z.object({ at: z.number(), steady: z.number() });
export type Moment = z.infer<typeof Moment>;
export const LAST_MOMENT = optional('moment', Moment);

const View = Moment.extend({
  placement: z.string(),
  label: AdLabel,
  campaign: z.string(),
  reason: Reason,
  clicked: z.boolean(),
});
export type View = z.infer<typeof View>;
export const VIEWS = list('views', View);

/** How many of each event a campaign has had on this device. */
const CampaignCounts = z.object({
  campaign: z.string(),
  view: z.int(),
  click: z.int(),
  conversion: z.int(),
});
export type CampaignCounts = z.infer<typeof CampaignCounts>;
export const CAMPAIGNS = list('campaigns', CampaignCounts);

/** A click that may still convert. */
const Lead = Placement.pick({
  label: true,
  campaign: true,
  host: true,
  conversionUrl: true,
}).extend({ at: z.number() });
export type Lead = z.infer<typeof Lead>;
export const LEADS = list('leads', Lead);

const AdEvent = z.object({
  at: z.number(),
  label: AdLabel,
  kind: z.enum(['view', 'click', 'conversion']),
  first: z.boolean(),
  reason: Reason,
});
export type AdEvent = z.infer<typeof AdEvent>;

/** Tabs only add to its end. Only sealing takes events out. */
export const QUEUE = list('queue', AdEvent);
export const DROPPED = list('dropped', AdEvent);
