// All that outlives a request: how many each zone had on each day.
import type { Store } from '../open.ts';

export interface Counts {
  day: number;
  zone: number;
  requests: number;
  /** The sum, over requests, of drivers who were asked. */
  drivers: number;
  accepted: number;
}

export interface CountTables {
  ride_counts: Counts;
}

export async function addCounts(
  store: Store,
  added: Pick<Counts, 'day' | 'zone'> & Partial<Counts>,
): Promise<void> {
  const row = { requests: 0, drivers: 0, accepted: 0, ...added };
  await store
    .insertInto('ride_counts')
    .values(row)
    .onConflict((conflict) =>
      conflict.columns(['day', 'zone']).doUpdateSet((eb) => ({
        requests: eb('ride_counts.requests', '+', row.requests),
        drivers: eb('ride_counts.drivers', '+', row.drivers),
        accepted: eb('ride_counts.accepted', '+', row.accepted),
      })),
    )
    .execute();
}

export function countsSince(store: Store, day: number): Promise<Counts[]> {
  return store
    .selectFrom('ride_counts')
    .selectAll()
    .where('day', '>=', day)
    .orderBy('day')
    .orderBy('zone')
    .execute();
}
