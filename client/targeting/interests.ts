// From ticked topics and the evidence of history to a score for each topic.
import { isWithin } from '../../protocol/taxonomy.ts';
import type { Preferences } from '../store/preferences.ts';
import type { Evidence } from '../store/profile.ts';

/** A ticked topic has this score, and no learned one has more. */
export const TOP_SCORE = 10;
const HALF_LIFE_DAYS = 14;
const WEIGHT = { host: 1, title: 0.3 } as const;
/** Below this a topic has faded. */
const LEAST_SCORE = 0.5;

export interface TopicScore {
  score: number;
  ticked: boolean;
  /** Ticked, or with at least half the score of the best topic that pages named. */
  strong: boolean;
  sites: string[];
}

/** The path and every topic above it. */
function lineageOf(path: string): string[] {
  return path.split('/').map((_, last, parts) => parts.slice(0, last + 1).join('/'));
}

export function isBlocked(path: string, { blockedTopics }: Preferences): boolean {
  return blockedTopics.some((blocked) => isWithin(path, blocked));
}

/** An interest in a topic counts for the topics above it too. Topics with no score are absent. */
export function scoreTopics(
  evidence: readonly Evidence[],
  preferences: Preferences,
  today: number,
): Map<string, TopicScore> {
  const counted = (paths: string[]): string[] =>
    paths.filter((path) => !isBlocked(path, preferences)).flatMap(lineageOf);

  // Each (site, day) counts once for a topic, at the weight of its best page.
  const visits = new Map<string, Map<string, Evidence>>();
  for (const item of evidence) {
    for (const path of counted(item.topics)) {
      const ofTopic = visits.get(path) ?? new Map<string, Evidence>();
      const visit = `${item.site} ${item.day}`;
      if (ofTopic.get(visit)?.by !== 'host') ofTopic.set(visit, item);
      visits.set(path, ofTopic);
    }
  }

  const scores = new Map<string, TopicScore>();
  for (const [path, ofTopic] of visits) {
    const items = [...ofTopic.values()];
    const sites = [...new Set(items.map(({ site }) => site))];
    const score = items.reduce(
      (sum, { by, day }) => sum + WEIGHT[by] * 2 ** (-Math.max(0, today - day) / HALF_LIFE_DAYS),
      0,
    );
    // On one site, each visit is another day.
    if ((sites.length >= 2 || items.length >= 3) && score >= LEAST_SCORE) {
      scores.set(path, { score: Math.min(score, TOP_SCORE), ticked: false, strong: false, sites });
    }
  }
  // A topic above others sums their scores, so it would set the bar too high.
  const named = [...new Set(evidence.flatMap(({ topics }) => topics))];
  const isLowest = (path: string): boolean =>
    !named.some((other) => other !== path && isWithin(other, path) && scores.has(other));
  const best = Math.max(0, ...named.filter(isLowest).map((path) => scores.get(path)?.score ?? 0));
  for (const topic of scores.values()) topic.strong = topic.score >= best / 2;

  for (const path of counted(preferences.ticked)) {
    scores.set(path, {
      score: TOP_SCORE,
      ticked: true,
      strong: true,
      sites: scores.get(path)?.sites ?? [],
    });
  }
  return scores;
}
