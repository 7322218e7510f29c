// Adds what visits and searches teach to the profile, within its limits.
import { isRecentSearch, isRecentVisit } from '../forget.ts';
import { EVIDENCE, type Evidence, SEARCHES, type Search } from '../store/profile.ts';
import { load, save } from '../store/record.ts';
import type { Writer } from '../store/storage.ts';

const MAX_EVIDENCE = 2000;
/** A few pages of a (site, day) are kept, so that clearing one does not forget the rest. */
const PAGES_PER_VISIT = 3;
const MAX_SEARCHES = 200;

export async function learnVisits(
  writer: Writer,
  found: readonly Evidence[],
  now: number,
): Promise<void> {
  const visits = new Map<string, Evidence[]>();
  for (const item of [...(await load(writer, EVIDENCE)), ...found]) {
    if (!isRecentVisit(item, now)) continue;
    const visit = `${item.site} ${item.day} ${item.topics}`;
    const pages = visits.get(visit) ?? [];
    if (pages.length < PAGES_PER_VISIT && !pages.some(({ page }) => page === item.page)) {
      visits.set(visit, [...pages, item]);
    }
  }
  const all = [...visits.values()].flat().sort((a, b) => a.day - b.day);
  save(writer, EVIDENCE, all.slice(-MAX_EVIDENCE));
}

export async function learnSearches(
  writer: Writer,
  found: readonly Search[],
  now: number,
): Promise<void> {
  const all = [...(await load(writer, SEARCHES)), ...found].filter((search) =>
    isRecentSearch(search, now),
  );
  const latest = new Map<string, Search>();
  for (const search of all.sort((a, b) => a.at - b.at)) {
    latest.delete(search.text);
    latest.set(search.text, search);
  }
  save(writer, SEARCHES, [...latest.values()].slice(-MAX_SEARCHES));
}
