// The rate that pacing gave each campaign on each day on which it could serve.
import { type RawBuilder, sql } from 'kysely';
import { MAX_TOTAL } from '../../protocol/money.ts';
import { inChunks } from './chunks.ts';
import type { Store } from './open.ts';

export interface Rate {
  campaign: string;
  day: number;
  millionths: number;
  /** The highest budget that it served under on that day. */
  budget: number;
  /** The most that the day adds to what may be billed. */
  daily_budget: number;
}

export interface RateTables {
  rates: Rate;
}

export function ratesSince(store: Store, day: number): Promise<Rate[]> {
  return store.selectFrom('rates').selectAll().where('day', '>=', day).orderBy('day').execute();
}

/** A day keeps its highest budgets, since views may already have been delivered under them. */
export async function saveRates(store: Store, rates: Rate[]): Promise<void> {
  for (const chunk of inChunks(rates)) {
    await store
      .insertInto('rates')
      .values(chunk)
      .onConflict((conflict) =>
        conflict.columns(['campaign', 'day']).doUpdateSet(({ ref }) => ({
          millionths: ref('excluded.millionths'),
          budget: greater('budget'),
          daily_budget: greater('daily_budget'),
        })),
      )
      .execute();
  }
}

function greater(column: 'budget' | 'daily_budget'): RawBuilder<number> {
  const [old, next] = [sql.ref(`rates.${column}`), sql.ref(`excluded.${column}`)];
  return sql`case when ${next} > ${old} then ${next} else ${old} end`;
}

/** For each campaign that had served by `day`, the sum of its daily budgets up to then. */
export async function allowances(store: Store, day: number): Promise<Map<string, number>> {
  // Clamped in the query, because the drivers cannot return a sum past 2^53.
  const [sum, most] = [sql`sum(daily_budget)`, sql.lit(MAX_TOTAL)];
  const rows = await store
    .selectFrom('rates')
    .select('campaign')
    .select(sql<number>`case when ${sum} > ${most} then ${most} else ${sum} end`.as('sum'))
    .where('day', '<=', day)
    .groupBy('campaign')
    .execute();
  return new Map(rows.map(({ campaign, sum }) => [campaign, sum]));
}

/**
 * For each campaign that had served by `last`, its highest budget on the days from `first` to then.
 * If it served on none of them, its views are late ones, so its last day of serving stands in.
 */
export async function budgetsDuring(
  store: Store,
  first: number,
  last: number,
): Promise<Map<string, number>> {
  const latest = store
    .selectFrom('rates')
    .select(({ fn }) => ['campaign', fn.max('day').as('day')])
    .where('day', '<=', last)
    .groupBy('campaign');
  const rows = await store
    .selectFrom('rates')
    .innerJoin(latest.as('latest'), 'latest.campaign', 'rates.campaign')
    .select(({ fn }) => ['rates.campaign', fn.max('budget').as('budget')])
    .where('rates.day', '<=', last)
    .where((is) =>
      is.or([is('rates.day', '>=', first), is('rates.day', '=', is.ref('latest.day'))]),
    )
    .groupBy('rates.campaign')
    .execute();
  return new Map(rows.map(({ campaign, budget }) => [campaign, budget]));
}
