// All that the choice of an ad may depend on, read from the store.
import { dayOf } from '../../protocol/time.ts';
import type { Platform } from '../api/platform.ts';
import { isRecentSearch } from '../forget.ts';
import type { Preferences } from '../store/preferences.ts';
import { EVIDENCE, SEARCHES } from '../store/profile.ts';
import { load } from '../store/record.ts';
import type { Reader } from '../store/storage.ts';
import { scoreTopics, type TopicScore } from './interests.ts';

export interface Market {
  country: string | null;
  /** Without regions, best first. */
  languages: string[];
}

export interface Viewer extends Market {
  preferences: Preferences;
  /** Hidden ads and blocked advertisers. */
  blocked: Set<string>;
  ticked: string[];
  topics: Map<string, TopicScore>;
  /** Each as its words, joined by spaces. */
  searches: string[];
}

/** `located` is the server's answer. */
export function marketOf(
  platform: Platform,
  { country }: Preferences,
  located: string | null,
): Market {
  return {
    country: country === 'auto' ? located : country === 'withheld' ? null : country,
    languages: platform.languages.map((tag) => tag.toLowerCase().replace(/[-_].*/, '')),
  };
}

export async function loadViewer(
  reader: Reader,
  platform: Platform,
  preferences: Preferences,
  located: string | null,
): Promise<Viewer> {
  const { hiddenAds, blockedAdvertisers } = preferences;
  const contextual: Viewer = {
    ...marketOf(platform, preferences, located),
    preferences,
    blocked: new Set([...hiddenAds, ...blockedAdvertisers].map(({ id }) => id)),
    ticked: [],
    topics: new Map(),
    searches: [],
  };
  if (platform.build === 'contextual') return contextual;

  const now = platform.now();
  return {
    ...contextual,
    ticked: preferences.ticked,
    topics: scoreTopics(await load(reader, EVIDENCE), preferences, dayOf(now)),
    searches: (await load(reader, SEARCHES))
      .filter((search) => isRecentSearch(search, now))
      .map(({ text }) => text),
  };
}
