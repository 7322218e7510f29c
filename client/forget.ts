// Forgetting what browsing taught.
import { PLACEMENTS } from './store/counting.ts';
import { EVIDENCE, type Evidence, SEARCHES } from './store/profile.ts';
import { load, save } from './store/record.ts';
import type { Writer } from './store/storage.ts';

export async function forgetVisits(
  writer: Writer,
  matches: (evidence: Evidence) => boolean,
): Promise<void> {
  const all = await load(writer, EVIDENCE);
  const kept = all.filter((evidence) => !matches(evidence));
  if (kept.length === all.length) return;
  save(writer, EVIDENCE, kept);
  await forgetExplanations(writer, 'history');
}

export async function forgetSearches(
  writer: Writer,
  matches: (text: string) => boolean,
): Promise<void> {
  const all = await load(writer, SEARCHES);
  const kept = all.filter(({ text }) => !matches(text));
  if (kept.length === all.length) return;
  save(writer, SEARCHES, kept);
  await forgetExplanations(writer, 'search');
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
