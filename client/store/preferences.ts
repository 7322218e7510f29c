// Everything that the person chose. It is JSON, so that it can be backed up and exported.
import { z } from 'zod';
import { Country } from '../../protocol/bucket.ts';
import { Id, TopicPath } from '../../protocol/catalog.ts';
import { MAX_TOPICS } from '../../protocol/taxonomy.ts';
import { optional } from './record.ts';

export const MAX_BLOCKS = 1000;

export const Settings = z.object({
  adsPerDay: z.int().min(1).max(100),
  pausedUntil: z.number().nullable(),
  learnFromHistory: z.boolean(),
  learnFromSearches: z.boolean(),
  country: z.union([z.enum(['auto', 'withheld']), Country]),
  invitation: z.string().min(1).max(100).nullable(),
});

const Blocks = z.array(z.object({ id: Id, name: z.string().max(200) })).max(MAX_BLOCKS);

export const Preferences = Settings.extend({
  consent: z.enum(['unasked', 'yes', 'no']),
  /** Drawn at each Yes. Work begun under an earlier one may no longer write. */
  session: z.string(),
  ticked: z.array(TopicPath).max(MAX_TOPICS),
  blockedTopics: z.array(TopicPath).max(MAX_TOPICS),
  excludedSites: z.array(z.string().max(253)).max(MAX_BLOCKS),
  hiddenAds: Blocks,
  blockedAdvertisers: Blocks,
});
export type Preferences = z.infer<typeof Preferences>;

export const PREFERENCES = optional('preferences', Preferences);

const DEFAULT_PREFERENCES: Preferences = {
  adsPerDay: 20,
  pausedUntil: null,
  learnFromHistory: false,
  learnFromSearches: false,
  country: 'auto',
  invitation: null,
  consent: 'unasked',
  session: '',
  ticked: [],
  blockedTopics: [],
  excludedSites: [],
  hiddenAds: [],
  blockedAdvertisers: [],
};

/** Each field from the first copy in which it is sound, or else its default. */
export function salvage(...copies: unknown[]): Preferences {
  const fields = Object.entries(Preferences.shape).flatMap(([name, schema]) => {
    const sound = copies
      .map((copy) => schema.safeParse((copy as Record<string, unknown> | null)?.[name]))
      .find(({ success }) => success);
    return sound ? [[name, sound.data]] : [];
  });
  return { ...DEFAULT_PREFERENCES, ...Object.fromEntries(fields) };
}

export function isPaused({ pausedUntil }: Preferences, now: number): boolean {
  return pausedUntil !== null && now < pausedUntil;
}
