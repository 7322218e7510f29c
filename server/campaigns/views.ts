// Campaigns and ads as the API shows them, each with why it is or is not serving.

import { groupBy } from '../../host/group-by.ts';
import {
  type AdView,
  type CampaignView,
  type Serving,
  ServingState,
} from '../../protocol/console/campaigns.ts';
import { dateOf, dayOf } from '../../protocol/time.ts';
import { freeMicros } from '../billing/ledger.ts';
import type { Context } from '../context.ts';
import type { Ad } from '../store/ads.ts';
import { type Campaign, isHouse } from '../store/campaigns.ts';
import { adsWithSlots, currentCatalogs } from '../store/catalogs.ts';
import { batchesBetween, chargesSince } from '../store/charges.ts';
import { epochOnDay } from '../store/manifests.ts';
import { ratesSince } from '../store/rates.ts';
import { type Book, requireCampaign } from './book.ts';
import { adCells } from './cells.ts';
import { holdOn, stampOf } from './serving.ts';

/** A campaign with no view on this many opened days of the last fortnight has no audience. */
const SILENT_DAYS = 3;

export interface Viewer {
  ad(ad: Ad): AdView;
  campaign(campaign: Campaign, ads: Ad[]): CampaignView;
}

export async function viewerOf({ store, now }: Context, book: Book): Promise<Viewer> {
  const today = dayOf(now());
  const epoch = await epochOnDay(store, today);
  const slotted = epoch ? await adsWithSlots(store, epoch.id) : new Set<string>();
  const catalogs = epoch ? await currentCatalogs(store, epoch.id) : [];
  const isFull = slotted.size >= (epoch?.manifest.rules.ads ?? 0) * Math.max(1, catalogs.length);
  const rates = groupBy(await ratesSince(store, today - 14), ({ campaign }) => campaign);
  const viewed = new Set(
    (await chargesSince(store, today - 14))
      .filter(({ views }) => views > 0)
      .map(({ campaign }) => campaign),
  );
  const busyDays = new Set(
    (await batchesBetween(store, today - 14, today - 1))
      .filter(({ views }) => views)
      .map(({ last_day }) => last_day),
  );

  const rateOf = (campaign: Campaign): number | null => {
    const rate = rates.get(campaign.id)?.findLast(({ day }) => day === today || day === today - 1);
    return isHouse(campaign) ? 1 : rate ? rate.millionths / 1e6 : null;
  };

  function stateOf(ad: Ad, campaign: Campaign): ServingState {
    const hold = holdOn(ad, campaign, book.balances.of(campaign.id), today);
    if (hold) return hold;
    if (!slotted.has(ad.id)) return isFull ? 'no_slot' : 'publishing';
    if (!rateOf(campaign)) return 'rate_zero';
    const tried = rates
      .get(campaign.id)
      ?.filter(({ day, millionths }) => millionths > 0 && busyDays.has(day));
    return !viewed.has(campaign.id) && (tried?.length ?? 0) >= SILENT_DAYS
      ? 'no_audience'
      : 'serving';
  }

  function servingOf(ad: Ad, campaign: Campaign): Serving {
    const { firstDay = today, lastDay = today } = ad.content.targeting;
    const state = stateOf(ad, campaign);
    const explanations: Partial<Record<ServingState, string>> = {
      serving: 'In the catalog. Devices show it to people whom it fits.',
      no_audience: 'In the catalog, but recent totals hold no view of it. Widen its targeting.',
      rate_zero: 'Held back today: views that are not counted yet should use up the budget.',
      publishing: 'Approved. It goes out with the next catalog.',
      no_slot: epoch
        ? `This epoch's ballots have no free slot. The next epoch starts on ${dateOf(epoch.manifest.lastDay + 1)}.`
        : 'Waiting for the trustees to sign an epoch.',
      not_started: `Starts on ${dateOf(firstDay)}.`,
      budget_spent: 'The budget is spent. Raise it to go on.',
      in_review: "Waiting for the operator's approval.",
      paused: campaign.status === 'paused' ? 'The campaign is paused.' : 'The ad is paused.',
      rejected: `The operator rejected it${ad.review_note ? `: ${ad.review_note}` : '.'}`,
      ended: lastDay < today ? `Its last day was ${dateOf(lastDay)}.` : 'It can be resumed.',
    };
    return { state, explanation: explanations[state] ?? '' };
  }

  const named = (id: string): AdView['advertiser'] => ({
    id,
    name: book.advertisers.get(id)?.name ?? '',
  });

  return {
    ad(ad) {
      const campaign = requireCampaign(book, ad.campaign);
      return {
        id: ad.id,
        campaign: { id: campaign.id, name: campaign.name },
        advertiser: named(ad.advertiser),
        cells: adCells(ad),
        review: ad.review,
        reviewNote: ad.review_note,
        stamp: stampOf(ad),
        serving: servingOf(ad, campaign),
      };
    },
    campaign(campaign, ads) {
      const { id, name, status, budget, daily_budget } = campaign;
      const balance = book.balances.of(id);
      const byState = groupBy(ads, (ad) => stateOf(ad, campaign));
      const best = ServingState.options.map((state) => byState.get(state)?.[0]).find(Boolean);
      const edge = (key: 'firstDay' | 'lastDay', at: number): string | null => {
        const days = ads
          .flatMap(({ content }) => content.targeting[key] ?? [])
          .sort((a, b) => a - b);
        return days.length > 0 && days.length === ads.length ? dateOf(days.at(at) ?? 0) : null;
      };
      return {
        id,
        name,
        advertiser: named(campaign.advertiser),
        status,
        serving: best
          ? servingOf(best, campaign)
          : { state: 'no_ads', explanation: 'It has no ads yet.' },
        ads: ads.length,
        start: edge('firstDay', 0),
        end: edge('lastDay', -1),
        budget,
        dailyBudget: daily_budget,
        spend: balance.billed,
        free: freeMicros(balance),
        rate: rateOf(campaign),
        published:
          catalogs.length > 0 ? Math.max(...catalogs.map(({ published }) => published)) : null,
      };
    },
  };
}
