// Sums of decrypted totals.
import { COUNTERS, type Counters } from '../../protocol/manifest.ts';
import type { Store } from './open.ts';

/** Each ad's counters over all final batches. */
export async function totalsByAd(store: Store): Promise<Map<string, Counters>> {
  const rows = await store
    .selectFrom('totals')
    .select('ad')
    .select(({ fn }) => COUNTERS.map((counter) => fn.sum(counter).as(counter)))
    .groupBy('ad')
    .execute();
  return new Map(rows.map((row) => [row.ad, countersOf((counter) => Number(row[counter]))]));
}

export function countersOf(value: (counter: keyof Counters) => number): Counters {
  return Object.fromEntries(COUNTERS.map((counter) => [counter, value(counter)])) as Counters;
}
