// How many ballot uploads were refused, by the day of their arrival and the code that they got.
import type { Store } from './open.ts';

export interface RefusalCount {
  day: number;
  reason: string;
  uploads: number;
}

export interface RefusalTables {
  refusals: RefusalCount;
}

/** `counts` lists each day and reason once. */
export async function addRefusals(store: Store, counts: RefusalCount[]): Promise<void> {
  await store
    .insertInto('refusals')
    .values(counts.toSorted((a, b) => a.day - b.day || a.reason.localeCompare(b.reason)))
    .onConflict((conflict) =>
      conflict.columns(['day', 'reason']).doUpdateSet((eb) => ({
        uploads: eb('refusals.uploads', '+', eb.ref('excluded.uploads')),
      })),
    )
    .execute();
}

export function refusalCounts(store: Store, fromDay = 0): Promise<RefusalCount[]> {
  return store
    .selectFrom('refusals')
    .selectAll()
    .where('day', '>=', fromDay)
    .orderBy('day')
    .orderBy('reason')
    .execute();
}
