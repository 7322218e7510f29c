// The rate that pacing gave each campaign on each day on which it could serve.
import { inChunks } from './chunks.ts';
import type { Store } from './open.ts';

export interface Rate {
  campaign: string;
  day: number;
  millionths: number;
  /** The most that the day adds to what may be billed. */
  daily_budget: number | null;
}

export interface RateTables {
  rates: Rate;
}

export function ratesSince(store: Store, day: number): Promise<Rate[]> {
  return store.selectFrom('rates').selectAll().where('day', '>=', day).orderBy('day').execute();
}

export async function saveRates(store: Store, rates: Rate[]): Promise<void> {
  for (const chunk of inChunks(rates)) {
    await store
      .insertInto('rates')
      .values(chunk)
      .onConflict((conflict) =>
        conflict.columns(['campaign', 'day']).doUpdateSet(({ ref }) => ({
          millionths: ref('excluded.millionths'),
          daily_budget: ref('excluded.daily_budget'),
        })),
      )
      .execute();
  }
}

/** For each campaign that had served by `day`, the sum of its daily budgets up to then. */
export async function allowances(store: Store, day: number): Promise<Map<string, number>> {
  const rows = await store
    .selectFrom('rates')
    .select(({ fn }) => ['campaign', fn.sum<string | number | null>('daily_budget').as('sum')])
    .where('day', '<=', day)
    .groupBy('campaign')
    .execute();
  return new Map(rows.map(({ campaign, sum }) => [campaign, Number(sum)]));
}
