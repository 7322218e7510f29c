// Forgetting what browsing taught.
import { DAY_MS, dayOf } from '../protocol/time.ts';
import { PLACEMENTS } from './store/counting.ts';
import { EVIDENCE, type Evidence, SEARCHES, type Search } from './store/profile.ts';
import { load, type StoredRecord, save } from './store/record.ts';
import type { Writer } from './store/storage.ts';

const EVIDENCE_DAYS = 60;
const SEARCH_LIFE_MS = 7 * DAY_MS;

export function isRecentVisit({ day }: Evidence, now: number): boolean {
  return dayOf(now) - day < EVIDENCE_DAYS;
}

export function isRecentSearch({ at }: Search, now: number): boolean {
  return Math.abs(now - at) < SEARCH_LIFE_MS;
}

export async function forgetOld(writer: Writer, now: number): Promise<void> {
  await remove(writer, EVIDENCE, (evidence) => !isRecentVisit(evidence, now));
  await remove(writer, SEARCHES, (search) => !isRecentSearch(search, now));
}

export async function forgetVisits(
  writer: Writer,
  matches: (evidence: Evidence) => boolean,
): Promise<void> {
  if (await remove(writer, EVIDENCE, matches)) await forgetExplanations(writer, 'history');
}

export async function forgetSearches(
  writer: Writer,
  matches: (text: string) => boolean,
): Promise<void> {
  if (await remove(writer, SEARCHES, ({ text }) => matches(text)))
    await forgetExplanations(writer, 'search');
}

/** It writes only if something matched, and says whether it did. */
async function remove<T>(
  writer: Writer,
  record: StoredRecord<T[]>,
  matches: (item: T) => boolean,
): Promise<boolean> {
  const all = await load(writer, record);
  const kept = all.filter((item) => !matches(item));
  if (kept.length < all.length) save(writer, record, kept);
  return kept.length < all.length;
}

/** "Why this ad" quotes topics and searches, so it would outlive them. */
async function forgetExplanations(writer: Writer, source: 'history' | 'search'): Promise<void> {
  const placements = (await load(writer, PLACEMENTS)).map((placement) => ({
    ...placement,
    why: placement.why.filter(
      (fact) => (fact.kind === 'topic' ? fact.origin : fact.kind) !== source,
    ),
  }));
  save(writer, PLACEMENTS, placements);
}

/** Whether `host` is `domain` or one of its subdomains. */
export function isOnDomain(host: string, domain: string): boolean {
  return host === domain || host.endsWith(`.${domain}`);
}
