// Sums of decrypted totals.
import { COUNTERS, type Counters } from '../../protocol/manifest.ts';
import type { Scope } from './advertisers.ts';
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

/** Which totals a report covers. A batch counts on its last day. */
export interface Selection {
  scope: Scope;
  campaign: string | undefined;
  from: number;
  to: number;
}

export interface TotalsSum {
  key: string;
  manifest: string;
  /** How many pairs of a batch and an ad it sums, each with noise of its own. */
  cells: number;
  counts: Counters;
}

/** Over billed batches only, so that counts and spend always speak of the same ballots. */
export async function sumTotals(
  store: Store,
  { scope, campaign, from, to }: Selection,
  by: 'totals.batch' | 'ads.campaign' | 'totals.ad',
): Promise<TotalsSum[]> {
  const rows = await store
    .selectFrom('totals')
    .innerJoin('batches', 'batches.id', 'totals.batch')
    .innerJoin('billed_batches', 'billed_batches.batch', 'totals.batch')
    .innerJoin('ads', 'ads.id', 'totals.ad')
    .select(({ fn, ref }) => [ref(by).as('key'), 'manifest', fn.countAll().as('cells')])
    .select(({ fn }) => COUNTERS.map((counter) => fn.sum(`totals.${counter}`).as(counter)))
    .where('last_day', '>=', from)
    .where('last_day', '<=', to)
    .$if(scope !== null, (query) => query.where('advertiser', '=', scope))
    .$if(campaign !== undefined, (query) => query.where('campaign', '=', campaign ?? ''))
    .groupBy([by, 'manifest'])
    .execute();
  return rows.map((row) => ({
    key: row.key,
    manifest: row.manifest,
    cells: Number(row.cells),
    counts: countersOf((counter) => Number(row[counter])),
  }));
}

export async function sumSpend(
  store: Store,
  { scope, campaign, from, to }: Selection,
  by: 'batch' | 'campaign',
): Promise<Map<string, number>> {
  const rows = await store
    .selectFrom('charges')
    .innerJoin('campaigns', 'campaigns.id', 'charges.campaign')
    .select(({ fn, ref }) => [ref(by).as('key'), fn.sum('amount').as('amount')])
    .where('day', '>=', from)
    .where('day', '<=', to)
    .$if(scope !== null, (query) => query.where('advertiser', '=', scope))
    .$if(campaign !== undefined, (query) => query.where('campaign', '=', campaign ?? ''))
    .groupBy(by)
    .execute();
  return new Map(rows.map(({ key, amount }) => [key, Number(amount)]));
}

export async function firstBallotDay(store: Store): Promise<number | null> {
  const row = await store
    .selectFrom('batches')
    .select(({ fn }) => fn.min('first_day').as('day'))
    .executeTakeFirst();
  return row?.day ?? null;
}
