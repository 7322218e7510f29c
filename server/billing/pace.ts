// Gives each paid campaign that can serve its rate for the day.

import { groupBy } from '../../host/group-by.ts';
import { MAX_TOTAL } from '../../protocol/money.ts';
import { dayOf } from '../../protocol/time.ts';
import { campaignsWithAds, loadBook } from '../campaigns/book.ts';
import { holdOn } from '../campaigns/serving.ts';
import type { Context } from '../context.ts';
import type { Job } from '../jobs/runner.ts';
import type { Ad } from '../store/ads.ts';
import { isHouse } from '../store/campaigns.ts';
import { type BilledBatch, batchesBetween, type Charge, chargesSince } from '../store/charges.ts';
import { type Rate, ratesSince, saveRates } from '../store/rates.ts';
import { owedMicros } from './ledger.ts';
import { nextRate, type PacingDay } from './rate.ts';

/** The longest that a ballot can wait to be opened: an epoch, its grace, and the trustees' time. */
const HISTORY_DAYS = 45;
/** What a device shows in a day at most, unless its person asks for more. */
const VIEWS_PER_DEVICE = 20;
/** A campaign's click rate starts at 1%, and this many views of its own count as much again. */
const CTR_PRIOR = { views: 1000, clicks: 10 };

export const paceJob: Job = { name: 'pace', run: (context) => paceCampaigns(context) };

/** Paces the campaigns that have no rate for today, and those in `again`. */
export async function paceCampaigns(context: Context, again = new Set<string>()): Promise<void> {
  const { store, config } = context;
  const today = dayOf(context.now());
  const book = await loadBook(store);
  const paced = new Set((await ratesSince(store, today)).map(({ campaign }) => campaign));
  const due = campaignsWithAds(book)
    .filter(
      ({ campaign }) => !isHouse(campaign) && (again.has(campaign.id) || !paced.has(campaign.id)),
    )
    .map(({ campaign, ads }) => {
      const balance = book.balances.of(campaign.id);
      return {
        campaign,
        balance,
        ads: ads.filter((ad) => !holdOn(ad, campaign, balance, today)),
        all: ads,
      };
    })
    .filter(({ ads }) => ads.length > 0);
  if (due.length === 0) return;

  const since = today - HISTORY_DAYS;
  const batches = await batchesBetween(store, since, today - 1);
  const network = networkDays(batches, since, today);
  const networkViews = dailyViews(network) ?? config.privacy.minBatch * VIEWS_PER_DEVICE;
  const firstDays = new Map(batches.map(({ id, first_day }) => [id, first_day]));
  const rates = groupBy(await ratesSince(store, since), ({ campaign }) => campaign);
  const charges = groupBy(await chargesSince(store, since), ({ campaign }) => campaign);

  const next = due.map(({ campaign, balance, ads, all }): Rate => {
    const { id, budget, daily_budget } = campaign;
    const history = network.map(
      ({ opened }): PacingDay => ({ rate: 0, opened, views: 0, variance: 0 }),
    );
    for (const { day, millionths } of rates.get(id) ?? []) {
      Object.assign(history[day - since] ?? {}, { rate: millionths / 1e6 });
    }
    for (const { batch, day, views, view_variance } of charges.get(id) ?? []) {
      spread(history, (firstDays.get(batch) ?? day) - since, day - since, (entry, share) => {
        entry.views += share * views;
        entry.variance += share * view_variance;
      });
    }

    const perView = microsPerView(ads, charges.get(id) ?? []);
    // Ads that start later still belong to the flight.
    const flight = all.filter((ad) =>
      [null, 'not_started'].includes(holdOn(ad, campaign, balance, today)),
    );
    const lastDay = flight.reduce(
      (last, { content }) => Math.max(last, content.targeting.lastDay ?? Infinity),
      0,
    );
    const rate = nextRate({
      history,
      budgetViews: (budget ?? Infinity) / perView,
      deliveredViews: owedMicros(balance) / perView,
      dailyViews: (daily_budget ?? Infinity) / perView,
      daysLeft: lastDay === Infinity ? null : lastDay - today + 1,
      networkViews,
    });
    return {
      campaign: id,
      day: today,
      millionths: Math.ceil(rate * 1e6),
      budget: budget ?? MAX_TOTAL,
      daily_budget: daily_budget ?? budget ?? MAX_TOTAL,
    };
  });
  await saveRates(store, next);
}

interface NetworkDay {
  opened: number;
  views: number;
}

/** Each day from `since` to yesterday. A batch of several days counts evenly for each. */
function networkDays(batches: BilledBatch[], since: number, today: number): NetworkDay[] {
  const days = Array.from({ length: today - since }, () => ({ known: 0, waiting: 0, views: 0 }));
  for (const { first_day, last_day, ballots, state, views } of batches) {
    if (state === 'unopened') continue;
    spread(days, first_day - since, last_day - since, (day, share) => {
      day[views === null ? 'waiting' : 'known'] += share * ballots;
      day.views += share * (views ?? 0);
    });
  }
  return days.map(({ known, waiting, views }) => ({
    opened: waiting === 0 ? 1 : known / (known + waiting),
    views,
  }));
}

function spread<T>(
  days: T[],
  first: number,
  last: number,
  add: (day: T, share: number) => void,
): void {
  for (const day of days.slice(Math.max(0, first), last + 1)) add(day, 1 / (last - first + 1));
}

/** Over the last week with totals; null before there are any. */
function dailyViews(network: NetworkDay[]): number | null {
  const week = network.filter(({ views }) => views !== 0).slice(-7);
  const views = week.reduce((sum, day) => sum + day.views, 0);
  return views > 0 ? views / week.reduce((sum, day) => sum + day.opened, 0) : null;
}

function microsPerView(ads: Ad[], charges: Charge[]): number {
  const sum = (count: 'views' | 'clicks'): number =>
    CTR_PRIOR[count] +
    Math.max(
      0,
      charges.reduce((total, charge) => total + charge[count], 0),
    );
  const perView = { cpm: 1 / 1000, cpc: sum('clicks') / sum('views') };
  const prices = ads.map(({ content: { price } }) =>
    price ? price.micros * perView[price.basis] : 0,
  );
  return prices.reduce((total, price) => total + price, 0) / prices.length;
}
