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
  /** The views that the budget buys; infinite with none. */
  budgetViews: number;
  /** How many of those the opened totals have used. */
  deliveredViews: number;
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

/** A shortfall is lost income, while an excess costs only spare room. So aim a little high. */
const AIM = 1.01;

type ExposedDay = PacingDay & { exposure: number };

export function nextRate(pacing: Pacing): number {
  const { history, budgetViews, deliveredViews, dailyViews, daysLeft, networkViews } = pacing;
  const days = history.map((day, at) => ({
    ...day,
    exposure: (1 - CARRIED) * day.rate + CARRIED * (history[at - 1]?.rate ?? 0),
  }));
  const hidden =
    sum(days, ({ exposure, opened }) => exposure * (1 - opened)) +
    CARRIED * (history.at(-1)?.rate ?? 0);
  const o = viewsAtFullRate(days) ?? networkViews;
  const even = (AIM * budgetViews - deliveredViews - o * hidden) / (daysLeft ?? OPEN_ENDED_DAYS);
  return Math.max(0, Math.min(1, even / o, dailyViews / o));
}

/** o, or null while no totals bear on it. */
function viewsAtFullRate(history: ExposedDay[]): number | null {
  const days: ExposedDay[] = [];
  for (const day of history.toReversed()) {
    const isUsed = day.exposure * day.opened > 0 && sum(days, ({ opened }) => opened) < WINDOW_DAYS;
    if (isUsed) days.push(day);
  }
  if (days.length === 0) return null;

  // Weighted least squares. A count varies by its own size plus its noise, so under noise the days
  // at a high rate say most, and with none this is just views ÷ exposure.
  const fit = (weight: (day: ExposedDay) => number): number => {
    const error = Math.sqrt(sum(days, (day) => weight(day) ** 2 * (day.variance + 1)));
    // An o that is too low overspends at once, so totals lost in their noise still count for some.
    const views = Math.max(
      sum(days, (day) => weight(day) * day.views),
      error / 2,
    );
    return views / sum(days, (day) => weight(day) * day.exposure * day.opened);
  };
  const rough = fit(() => 1);
  return fit(({ exposure, opened, variance }) => exposure / (variance / opened + rough * exposure));
}

function sum(days: ExposedDay[], term: (day: ExposedDay) => number): number {
  return days.reduce((total, day) => total + term(day), 0);
}
