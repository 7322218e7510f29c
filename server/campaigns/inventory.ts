// What campaigns hand to publishing.
import type { AdTerms } from '../../protocol/catalog.ts';
import type { Ad } from '../store/ads.ts';
import type { Balance } from '../store/balances.ts';
import { type Campaign, isHouse } from '../store/campaigns.ts';
import type { Store } from '../store/open.ts';
import { ratesSince } from '../store/rates.ts';
import { campaignsWithAds, loadBook } from './book.ts';
import { holdOn, isReleased } from './serving.ts';

export { loadCreatives } from '../store/ads.ts';

/** An ad that needs a ballot slot: it shows, will show, or ended too lately to give its slot up. */
export interface InventoryAd {
  terms: AdTerms;
  /** Its encoded creative, or null if it must not show now. */
  creative: { sha256: string; length: number } | null;
}

/** How long after its last showing an ad's events can still arrive. */
const KEEP_DAYS = { plain: 7, converting: 30 };

const latest = new WeakMap<Store, { inputs: string; inventory: readonly InventoryAd[] }>();

/** In order of id. Until something changes, it is the very same list. */
export async function listInventory(store: Store, day: number): Promise<readonly InventoryAd[]> {
  const book = await loadBook(store);
  // Yesterday's rate stands until pacing has run.
  const rates = new Map(
    (await ratesSince(store, day - 1))
      .filter((rate) => rate.day <= day)
      .map((rate) => [rate.campaign, rate.millionths / 1e6]),
  );
  const inputs = JSON.stringify([
    day,
    [...rates],
    [...book.advertisers.values()].map(({ id, revision }) => [id, revision]),
    [...book.campaigns.keys()].map((id) => book.balances.of(id).spent_day),
  ]);
  const known = latest.get(store);
  if (known?.inputs === inputs) return known.inventory;

  const inventory = campaignsWithAds(book).flatMap(({ campaign, ads }) => {
    const balance = book.balances.of(campaign.id);
    const house = isHouse(campaign);
    const rate = house ? 1 : (rates.get(campaign.id) ?? 0);
    return ads
      .filter((ad) => day <= lastSlotDay(ad, campaign, balance))
      .map((ad): InventoryAd => {
        const shows = holdOn(ad, campaign, balance, day) === null;
        const { targeting, conversionUrl } = ad.content;
        return {
          terms: {
            id: ad.id,
            campaign: ad.campaign,
            advertiser: ad.advertiser,
            targeting,
            weight: 1,
            rate: shows ? rate : 0,
            ...(house && { house }),
            ...(conversionUrl && { conversionUrl }),
          },
          creative: shows ? { sha256: ad.creative, length: ad.creative_length } : null,
        };
      });
  });
  inventory.sort((a, b) => (a.terms.id < b.terms.id ? -1 : 1));
  latest.set(store, { inputs, inventory });
  return inventory;
}

function lastSlotDay(ad: Ad, campaign: Campaign, { spent_day }: Balance): number {
  const { targeting, conversionUrl } = ad.content;
  const planned = isReleased(ad, campaign)
    ? Math.min(targeting.lastDay ?? Infinity, spent_day ?? Infinity)
    : -Infinity;
  const keep = conversionUrl ? KEEP_DAYS.converting : KEEP_DAYS.plain;
  return Math.max(planned, ad.stopped_day ?? -Infinity) + keep;
}
