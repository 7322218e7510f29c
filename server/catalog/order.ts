// Ordering of ads, for dealing them over editions and over PIR shards.
import { randomInt } from 'node:crypto';
import type { AdTerms } from '../../protocol/catalog.ts';

/** By first topic, then by weight. Never by price: an ad's position is public. */
export function byTopic(a: AdTerms, b: AdTerms): number {
  const [first, second] = [a.targeting.topics?.[0] ?? '', b.targeting.topics?.[0] ?? ''];
  if (first !== second) return first < second ? -1 : 1;
  return b.weight - a.weight || (a.id < b.id ? -1 : 1);
}

export function shuffled<T>(items: readonly T[]): T[] {
  const rest = [...items];
  return items.flatMap(() => rest.splice(randomInt(rest.length), 1));
}
