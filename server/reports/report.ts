// Reports of opened totals. The screen, the CSV and the command all come from here.
import { toCsv } from '../../host/csv.ts';
import type { Report, ReportQuery, ReportRow } from '../../protocol/console/reports.ts';
import { Refusal } from '../../protocol/errors.ts';
import { COUNTERS } from '../../protocol/manifest.ts';
import { decimalOf } from '../../protocol/money.ts';
import { dateOf, dayOf, dayOfDate } from '../../protocol/time.ts';
import { knownEpoch } from '../admission/epochs.ts';
import { type Book, byId, loadBook, requireCampaign } from '../campaigns/book.ts';
import type { Config } from '../config.ts';
import type { Context } from '../context.ts';
import { type BilledBatch, batchesBetween } from '../store/charges.ts';
import type { Store } from '../store/open.ts';
import {
  countersOf,
  firstBallotDay,
  type Selection,
  sumSpend,
  sumTotals,
  type TotalsSum,
} from '../store/totals.ts';
import { standardError } from '../tally/error.ts';
import {
  adRows,
  bucketRows,
  campaignRows,
  dayRows,
  foldSmall,
  isOpened,
  type Row,
} from './rows.ts';
import { add, figuresOf, type Sum, ZERO } from './sums.ts';

const MAX_DAYS = 3660;
const SUMMED_BY = {
  day: 'totals.batch',
  bucket: 'totals.batch',
  campaign: 'ads.campaign',
  ad: 'totals.ad',
} as const;

/** Rows with fewer views are folded for advertisers. Noise already hides small counts. */
export function smallestCell({ privacy, campaigns }: Config): number {
  return privacy.profile === 'exact' ? campaigns.minCell : 0;
}

/** `query.advertiser` must be one that the reader may see. */
export async function buildReport(
  context: Context,
  query: ReportQuery,
  minViews: number,
): Promise<Report> {
  const { store, config } = context;
  const { by, advertiser = null, campaign } = query;
  const today = dayOf(context.now());
  const { from, to } = await rangeOf(store, query, today);
  const selection: Selection = { scope: advertiser, campaign, from, to };
  const book = narrowed(await loadBook(store, advertiser), campaign);

  const batches = await batchesBetween(store, from, to);
  const counted = batches.filter(({ last_day }) => last_day <= to);
  const sums = await withNoise(store, await sumTotals(store, selection, SUMMED_BY[by]));
  const spend = await sumSpend(
    store,
    selection,
    by === 'day' || by === 'bucket' ? 'batch' : 'campaign',
  );
  const sumOf = (key: string): Sum => ({ ...(sums.get(key) ?? ZERO), spend: spend.get(key) ?? 0 });
  const ballots = (test: (batch: BilledBatch) => boolean): number =>
    counted.filter(test).reduce((total, batch) => total + batch.ballots, 0);

  let rows = {
    day: () => dayRows(batches, sumOf, { from, to, today }),
    bucket: () => bucketRows(counted, sumOf),
    campaign: () => campaignRows(book, sumOf),
    ad: () => adRows(book, sumOf, spend),
  }[by]();
  const anyOpened = counted.some(isOpened);
  if (!anyOpened && by !== 'day') rows = rows.map((row) => ({ ...row, sum: null }));
  const total = rows.map(({ sum }) => sum ?? ZERO).reduce(add, ZERO);
  // Campaigns are what is billed, so their totals are always shown.
  const foldedBelow = by === 'campaign' ? 0 : minViews;
  if (foldedBelow > 0) rows = foldSmall(rows, foldedBelow);
  if (by !== 'day') rows.sort(mostViewed);

  return {
    by,
    from: dateOf(from),
    to: dateOf(to),
    currency: config.campaigns.currency,
    counters: COUNTERS.slice(0, config.privacy.layout === 'lean' ? 3 : undefined),
    total: anyOpened ? figuresOf(total) : null,
    ballots: {
      opened: ballots(isOpened),
      waiting: ballots((batch) => !isOpened(batch) && batch.state !== 'unopened'),
      unopened: ballots(({ state }) => state === 'unopened'),
    },
    foldedBelow,
    rowCount: rows.length,
    rows: rows.map(({ sum, ...row }) => ({ ...row, figures: sum && figuresOf(sum) })),
  };
}

async function rangeOf(
  store: Store,
  query: ReportQuery,
  today: number,
): Promise<{ from: number; to: number }> {
  const to = Math.min(today, query.to ? dayOfDate(query.to) : today);
  const start = Math.max(to - MAX_DAYS + 1, Math.min(to, (await firstBallotDay(store)) ?? to));
  const from = query.from ? dayOfDate(query.from) : start;
  if (from > to)
    throw new Refusal('bad_request', `"from" is after ${dateOf(to)}, the report's last day`);
  if (to - from >= MAX_DAYS)
    throw new Refusal('too_large', `a report covers at most ${MAX_DAYS} days`);
  return { from, to };
}

function narrowed(book: Book, campaign: string | undefined): Book {
  return campaign ? { ...book, campaigns: byId([requireCampaign(book, campaign)]) } : book;
}

async function withNoise(store: Store, totals: TotalsSum[]): Promise<Map<string, Sum>> {
  const errors = new Map<string, Sum['variance']>();
  const sums = new Map<string, Sum>();
  for (const { key, manifest, cells, counts } of totals) {
    const error =
      errors.get(manifest) ?? standardError([(await knownEpoch(store, manifest)).manifest.rules]);
    errors.set(manifest, error);
    const variance = countersOf((counter) => cells * error[counter] ** 2);
    sums.set(key, add(sums.get(key) ?? ZERO, { counts, variance, spend: 0 }));
  }
  return sums;
}

/** Folded rows go by name, or their order would tell what the folding hides. */
function mostViewed(a: Row, b: Row): number {
  const views = ({ sum }: Row): number => sum?.counts.views ?? -Number.MAX_SAFE_INTEGER;
  return views(b) - views(a) || (a.label + a.key < b.label + b.key ? -1 : 1);
}

/** A figure that is not known yet is an empty cell, never 0. */
export function reportCsv({ by, counters, rows, total, currency }: Report): string {
  const noised = counters.some((counter) => total?.error[counter]);
  const names = counters.map((counter) =>
    counter.replace(/[A-Z]/, (capital) => `_${capital.toLowerCase()}`),
  );
  const money = (micros?: number): { decimal: string } | null =>
    micros === undefined ? null : { decimal: decimalOf(micros) };
  const totalRow: ReportRow = { key: 'total', label: 'Total', detail: '', figures: total };
  return toCsv([
    [
      by,
      'id',
      'detail',
      'state',
      ...names,
      ...(noised ? names.map((name) => `${name}_error`) : []),
      'ctr',
      'spend',
      'budget_left',
      'currency',
    ],
    ...[...rows, totalRow].map(({ key, label, detail, state, figures, folded, budgetLeft }) => [
      ...[label, key, folded ? 'folded into Other' : detail, state ?? null],
      ...counters.map((counter) => figures?.counts[counter] ?? null),
      ...(noised ? counters.map((counter) => figures?.error[counter] ?? null) : []),
      typeof figures?.ctr === 'number' ? { decimal: figures.ctr.toFixed(6) } : null,
      ...[money(figures?.spend), money(budgetLeft), currency],
    ]),
  ]);
}
