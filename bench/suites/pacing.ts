// How much of its budget a flight delivers when totals come two days late.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { SIGMAS } from '../../protocol/manifest.ts';
import {
  type Flight,
  fly,
  type Landing,
  readTraffic,
  rivalFlights,
  seededRandom,
  singleFlights,
  spreadOf,
} from '../flights.ts';

const LOG = '../shared/data/ads/feed-log.csv.gz';
/** Two trustees, and one batch a day. */
const NOISE = Math.round(SIGMAS.noised.viewSigma * Math.SQRT2);

export async function run(): Promise<Record<string, unknown>> {
  const path = fileURLToPath(new URL(`../../${LOG}`, import.meta.url));
  if (!existsSync(path)) return { skipped: `${LOG} is absent` };
  const traffic = await readTraffic(path);
  const random = seededRandom(1);
  const all: Landing[] = [];

  /** Flies each group from each day of the log, `rounds` times. */
  function delivered(groups: Flight[][], days: number, noise: number, rounds = 1): number[] {
    const offsets = Array.from({ length: rounds * traffic.days.length }, (_, offset) => offset);
    const landings = groups.flatMap((flights) =>
      offsets.flatMap((offset) => fly(traffic, flights, { days, offset, lag: 2, noise, random })),
    );
    all.push(...landings);
    return spreadOf(landings.map((landing) => landing.delivered));
  }
  const alone = (days: number): Flight[][] =>
    singleFlights(traffic, days).map((flight) => [flight]);
  const tiny = traffic.audiences.slice(1, 11).map(([topic]) => [{ topic, budget: 1000 }]);
  const rivals = [rivalFlights(traffic, 14)];

  return {
    days_14: delivered(alone(14), 14, 0),
    targeted_noised: delivered(
      alone(14).filter(([flight]) => flight?.topic),
      14,
      NOISE,
    ),
    competing_20: delivered(rivals, 14, 0),
    views_1000_noised: delivered(tiny, 14, NOISE, 2),
    views_1000: delivered(tiny, 14, 0, 2),
    from_10000_views_noised: delivered(
      alone(14).filter(([flight]) => (flight?.budget ?? 0) >= 10_000),
      14,
      NOISE,
      2,
    ),
    competing_20_noised: delivered(rivals, 14, NOISE),
    days_7: delivered(alone(7), 7, 0),
    days_30: delivered(alone(30), 30, 0),
    flights: all.length,
    most_billed_vs_budget: Math.max(...all.map(({ range }) => range[1])),
    least_billed_vs_budget: Math.min(...all.map(({ range }) => range[0])),
  };
}
