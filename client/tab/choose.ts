// Which of the stored ads a new tab shows.
import type { AdTerms } from '../../protocol/catalog.ts';
import { dayOf } from '../../protocol/time.ts';
import type { Platform } from '../api/platform.ts';
import { pick } from '../random.ts';
import { type Fit, fitOf, isScheduled, runsBetween, TIER } from '../targeting/fit.ts';
import type { Viewer } from '../targeting/viewer.ts';
import type { Allowance } from './caps.ts';

export function chooseAd<Ad extends AdTerms>(
  ads: readonly Ad[],
  viewer: Viewer,
  { moment: { at }, allows }: Allowance,
  { random, utcOffset }: Platform,
): { ad: Ad; fit: Fit } | null {
  const local = at + 60_000 * (utcOffset?.(at) ?? 0);
  // One draw for a campaign, however many ads it has.
  const draws = new Map<string, number>();
  const kept = ({ campaign, rate }: AdTerms): boolean => {
    const draw = draws.get(campaign) ?? random();
    draws.set(campaign, draw);
    return draw < rate;
  };

  const candidates = ads.flatMap((ad) => {
    const { targeting } = ad;
    const open =
      runsBetween(targeting, dayOf(at), dayOf(at)) &&
      isScheduled(targeting, local) &&
      allows(ad.campaign, targeting);
    const fit = open ? fitOf(ad, viewer) : null;
    return fit && fit.tier !== TIER.unmatched && kept(ad) ? [{ ad, fit }] : [];
  });
  const tier = candidates.reduce((best, { fit }) => Math.max(best, fit.tier), 0);
  const best = candidates.filter(({ fit }) => fit.tier === tier);
  return pick(random, best, ({ fit }) => fit.worth) ?? null;
}
