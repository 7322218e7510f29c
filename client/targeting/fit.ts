// How well one ad fits one viewer. Tabs and the daily fetch both rank by it.
import type { AdTerms, Targeting } from '../../protocol/catalog.ts';
import { isWithin } from '../../protocol/taxonomy.ts';
import { wordsOf } from '../../protocol/words.ts';
import { isBlocked, TOP_SCORE } from './interests.ts';
import type { Viewer } from './viewer.ts';

const SEARCH_SCORE = 2 * TOP_SCORE;

/**
 * An ad shows only when no higher tier has one. `unmatched` never shows. Stray visits leave dozens
 * of faint topics, whose many ads would outweigh the few real interests if they shared a tier.
 */
export const TIER = { strong: 4, faint: 3, untargeted: 2, house: 1, unmatched: 0 } as const;

export interface TopicMatch {
  path: string;
  score: number;
  ticked: boolean;
  strong: boolean;
}

export interface Fit {
  tier: number;
  /** weight × (1 + score) */
  worth: number;
  topic: TopicMatch | null;
  keyword: string | null;
}

/** Null if the viewer is outside the ad's market or has blocked it. Time and caps come later. */
export function fitOf(ad: AdTerms, viewer: Viewer): Fit | null {
  const { countries, languages, topics = [], notTopics = [], keywords = [] } = ad.targeting;
  if (
    viewer.blocked.has(ad.id) ||
    viewer.blocked.has(ad.advertiser) ||
    !admits(countries, [viewer.country]) ||
    !admits(languages, viewer.languages) ||
    topics.some((path) => isBlocked(path, viewer.preferences)) ||
    notTopics.some((path) => viewer.topics.has(path))
  ) {
    return null;
  }

  const topic = bestTopic(topics, viewer);
  const keyword =
    keywords.find((text) => viewer.searches.some((search) => asksFor(search, text))) ?? null;
  const score = (topic?.score ?? 0) + (keyword === null ? 0 : SEARCH_SCORE);
  let tier: number = TIER.untargeted;
  if (score > 0) tier = keyword !== null || topic?.strong ? TIER.strong : TIER.faint;
  if (score === 0 && topics.length + keywords.length > 0) tier = TIER.unmatched;
  else if (ad.house) tier = TIER.house;
  return { tier, worth: ad.weight * (1 + score), topic, keyword };
}

/** An empty or absent list admits everyone. */
export function admits(list: string[] | undefined, values: readonly (string | null)[]): boolean {
  return !list?.length || list.some((item) => values.includes(item));
}

/** Whether any day from `first` to `last` is within the ad's dates. */
export function runsBetween(
  { firstDay, lastDay }: Targeting,
  first: number,
  last: number,
): boolean {
  return (firstDay ?? first) <= last && (lastDay ?? last) >= first;
}

/** `local` is the time with the viewer's offset added. */
export function isScheduled({ schedule }: Targeting, local: number): boolean {
  if (!schedule?.length) return true;
  const date = new Date(local);
  const minute = date.getUTCHours() * 60 + date.getUTCMinutes();
  return schedule.some(
    ({ weekday, from, to }) => weekday === date.getUTCDay() && from <= minute && minute < to,
  );
}

function bestTopic(paths: readonly string[], viewer: Viewer): TopicMatch | null {
  let best: TopicMatch | null = null;
  const consider = (match: TopicMatch): void => {
    if (!best || (Number(match.strong) - Number(best.strong) || match.score - best.score) > 0)
      best = match;
  };
  for (const path of paths) {
    const own = viewer.topics.get(path);
    if (own) consider({ path, score: own.score, ticked: own.ticked, strong: own.strong });
    // Ticking a topic ticks those below it, at half the score.
    const above = viewer.ticked.find((topic) => isWithin(path, topic));
    if (above) consider({ path: above, score: TOP_SCORE / 2, ticked: true, strong: true });
  }
  return best;
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Whether the search has every word of the keyword, in any order. */
function asksFor(search: string, keyword: string): boolean {
  const words = wordsOf(keyword);
  const has = (word: string): boolean =>
    UNSPACED.test(word) ? search.includes(word) : ` ${search} `.includes(` ${word} `);
  return words.length > 0 && words.every(has);
}
