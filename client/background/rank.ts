// Which creatives are worth fetching and keeping.
import { digest } from '../random.ts';
import type { ShelfAd } from '../store/network.ts';
import { fitOf, runsBetween } from '../targeting/fit.ts';
import type { Viewer } from '../targeting/viewer.ts';

export interface Outlook {
  viewer: Viewer;
  today: number;
  /** Views so far, by campaign. */
  views: ReadonlyMap<string, number>;
  /** Breaks ties. One draw serves every ad, so later draws do not depend on what is stored. */
  salt: string;
}

/** Best first. Ads that cannot show today or tomorrow come last. */
export function rankAds(
  ads: readonly ShelfAd[],
  { viewer, today, views, salt }: Outlook,
): ShelfAd[] {
  return ads
    .map((ad) => {
      const open =
        ad.rate > 0 &&
        runsBetween(ad.targeting, today, today + 1) &&
        (views.get(ad.campaign) ?? 0) < (ad.targeting.capTotal ?? Infinity);
      const fit = open ? fitOf(ad, viewer) : null;
      // The largest of u^(1/w) falls to each ad in proportion to w, as a tab's choice does. Always
      // taking the best would give a slightly lighter ad no audience at all.
      const uniform = (digest(`${salt}${ad.id}${salt}`) + 1) / 2 ** 32;
      return {
        ad,
        tier: fit?.tier ?? -1,
        key: Math.log(uniform) / (fit ? fit.worth * ad.rate : 1),
      };
    })
    .sort((a, b) => b.tier - a.tier || b.key - a.key)
    .map(({ ad }) => ad);
}

/** The best ad of each shard, or null where there is none. */
export function bestOfShards(ranked: readonly ShelfAd[], shards: number): (ShelfAd | null)[] {
  const best = new Array<ShelfAd | null>(shards).fill(null);
  for (const ad of ranked) {
    const shard = ad.creative.record?.shard;
    if (shard !== undefined) best[shard] ??= ad;
  }
  return best;
}
