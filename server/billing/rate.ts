// Steers a campaign's rate from totals that come days late.
//
// A day at rate r yields about o·r views. Opened totals give o. The rate then spreads what is left,
// less what is still under encryption, evenly over the days that are left.

export interface PacingDay {
  /** The campaign's rate on that day; 0 if it did not serve. */
  rate: number;
  /** The share of that day's ballots whose totals are known. */
  opened: number;
  /** The campaign's views in those totals, and the variance of their noise. */
  views: number;
  variance: number;
}

export interface Pacing {
  /** Consecutive days up to yesterday. */
  history: PacingDay[];
  /** The views that the rest of the budget buys, by opened totals. Infinite with no budget. */
  viewsLeft: number;
  /** The views that the daily budget buys. Infinite with none. */
  dailyViews: number;
  /** Today included. Null if it has no end. */
  daysLeft: number | null;
  /** The whole network's views in a day, which stands for o until there are totals. */
  networkViews: number;
}

/** How many opened days o is taken from. */
const WINDOW_DAYS = 7;
/** With a budget and no end, each day spends this part of what is left. */
const OPEN_ENDED_DAYS = 7;
/** A device reports at a random time of day, so half of a day's views are in the next day's ballots. */
const CARRIED = 0.5;

export function nextRate({
  history,
  viewsLeft,
  dailyViews,
  daysLeft,
  networkViews,
}: Pacing): number {
  const seen = { days: 0, exposure: 0, views: 0, variance: 0 };
  let hidden = CARRIED * (history.at(-1)?.rate ?? 0);
  for (let at = history.length - 1; at >= 0; at--) {
    const { rate = 0, opened = 0, views = 0, variance = 0 } = history[at] ?? {};
    const exposure = (1 - CARRIED) * rate + CARRIED * (history[at - 1]?.rate ?? 0);
    hidden += exposure * (1 - opened);
    if (seen.days >= WINDOW_DAYS || exposure === 0) continue;
    seen.days += opened;
    seen.exposure += exposure * opened;
    seen.views += views;
    seen.variance += variance;
  }

  // Totals that are small beside their noise say little, and leave o near the network's figure.
  const doubt = 1 + seen.variance / Math.max(seen.views, Math.sqrt(seen.variance), 1);
  const o = (Math.max(0, seen.views) + doubt) / (seen.exposure + doubt / networkViews);
  const even = (viewsLeft - o * hidden) / (daysLeft ?? OPEN_ENDED_DAYS);
  return Math.max(0, Math.min(1, even / o, dailyViews / o));
}
