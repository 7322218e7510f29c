// The rows of each kind of report, before small ones are folded.

import { groupBy } from '../../host/group-by.ts';
import type { DayState, ReportRow } from '../../protocol/console/reports.ts';
import { dateOf } from '../../protocol/time.ts';
import { worth } from '../billing/ledger.ts';
import { type Book, campaignsWithAds } from '../campaigns/book.ts';
import { stampOf } from '../campaigns/serving.ts';
import type { Batch } from '../store/batches.ts';
import type { BilledBatch } from '../store/charges.ts';
import { add, apportion, type Sum, ZERO } from './sums.ts';

/** `sum` is null while nothing that could count for the row has been opened. */
export type Row = Omit<ReportRow, 'figures'> & { sum: Sum | null };

/** The sum of a batch, a campaign or an ad, whichever the report is made from. */
export type SumOf = (key: string) => Sum;

export function isOpened({ views }: BilledBatch): boolean {
  return views !== null;
}

function total(batches: BilledBatch[], sumOf: SumOf): Sum {
  return batches.map(({ id }) => sumOf(id)).reduce(add, ZERO);
}

/** Newest first. */
export function dayRows(
  batches: BilledBatch[],
  sumOf: SumOf,
  { from, to, today }: { from: number; to: number; today: number },
): Row[] {
  const days = Array.from({ length: to - from + 1 }, (): BilledBatch[] => []);
  for (const batch of batches) {
    const [first, last] = [Math.max(from, batch.first_day), Math.min(to, batch.last_day)];
    for (const day of days.slice(first - from, last - from + 1)) day.push(batch);
  }
  const rows = days.map((holding, offset): Row => {
    const day = from + offset;
    const state = day >= today ? 'open' : stateOf(holding, day);
    const opened = holding.filter(isOpened);
    const own = opened.filter(({ last_day }) => last_day === day);
    const [later] = opened.filter(({ last_day }) => last_day > day);
    const first = own.reduce((least, { first_day }) => Math.min(least, first_day), day);
    const notes = [
      own.length > 0 && (state === 'open' || state === 'awaiting_trustees') && 'so far',
      first < day && `with ballots from ${dateOf(first)} on`,
      later && `${own.length > 0 ? 'partly ' : ''}counted in ${dateOf(later.last_day)}`,
    ];
    const sum = own.length > 0 || state === 'final' ? total(own, sumOf) : null;
    return {
      key: dateOf(day),
      label: dateOf(day),
      detail: notes.filter(Boolean).join('; '),
      state,
      sum,
      batches: own.map(({ id }) => id),
    };
  });
  return rows.reverse();
}

function stateOf(holding: BilledBatch[], day: number): DayState {
  const opened = holding.filter(isOpened);
  const waiting = holding.filter((batch) => !isOpened(batch) && batch.state !== 'unopened');
  if (waiting.length > 0)
    return waiting.some(({ state }) => state === 'open') ? 'open' : 'awaiting_trustees';
  if (opened.some(({ last_day }) => last_day > day)) return 'merged';
  return opened.length === 0 && holding.length > 0 ? 'unopened' : 'final';
}

export function bucketLabel({ language, country }: Pick<Batch, 'language' | 'country'>): string {
  const name = (type: 'language' | 'region', code: string | null): string | undefined =>
    code ? new Intl.DisplayNames('en', { type }).of(code) : undefined;
  return `${name('region', country) ?? 'Any country'}, ${name('language', language) ?? 'any language'}`;
}

export function bucketRows(batches: BilledBatch[], sumOf: SumOf): Row[] {
  const buckets = groupBy(
    batches,
    ({ language, country }) => `${language ?? '*'}-${country ?? '*'}`,
  );
  return [...buckets].map(([key, own]) => ({
    key,
    label: bucketLabel(own[0] ?? { language: null, country: null }),
    detail: '',
    sum: own.some(isOpened) ? total(own.filter(isOpened), sumOf) : null,
  }));
}

export function campaignRows(book: Book, sumOf: SumOf): Row[] {
  return [...book.campaigns.values()].map(({ id, name, advertiser, budget }) => ({
    key: id,
    label: name,
    detail: book.advertisers.get(advertiser)?.name ?? '',
    sum: sumOf(id),
    ...(budget !== null && { budgetLeft: Math.max(0, budget - book.balances.of(id).billed) }),
  }));
}

/** Campaigns are billed, not ads, so each ad gets its share of its campaign's spend. */
export function adRows(book: Book, sumOf: SumOf, spend: Map<string, number>): Row[] {
  return campaignsWithAds(book).flatMap(({ campaign, ads }) => {
    const weights = ads.map(({ id, content: { price } }) =>
      price ? Number(worth(price, sumOf(id).counts)) : 0,
    );
    const shares = apportion(spend.get(campaign.id) ?? 0, weights);
    return ads.map((ad, at) => ({
      key: ad.id,
      label: ad.content.text.headline,
      detail: `${book.advertisers.get(ad.advertiser)?.name} · ${campaign.name}`,
      sum: { ...sumOf(ad.id), spend: shares[at] ?? 0 },
      ...(ad.content.image && { image: stampOf(ad) }),
    }));
  });
}

/** Moves the figures of rows with too few views into one last row. Days keep their place. */
export function foldSmall(rows: Row[], minViews: number): Row[] {
  const isSmall = ({ sum }: Row): boolean =>
    sum !== null && sum.counts.views < minViews && Object.values(sum.counts).some(Boolean);
  const small = rows.filter(isSmall);
  if (small.length === 0) return rows;
  const other: Row = {
    key: 'other',
    label: 'Other',
    detail: `${small.length} with under ${minViews} views`,
    sum: small.map(({ sum }) => sum ?? ZERO).reduce(add),
  };
  return [...rows.map((row) => (isSmall(row) ? { ...row, sum: null, folded: true } : row)), other];
}
