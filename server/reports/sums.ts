// Counts, their noise and their cost, which add up together.
import type { Figures } from '../../protocol/console/reports.ts';
import type { Counters } from '../../protocol/manifest.ts';
import { CENT } from '../../protocol/money.ts';
import { countersOf } from '../store/totals.ts';

export interface Sum {
  counts: Counters;
  variance: Counters;
  spend: number;
}

export const ZERO: Sum = { counts: countersOf(() => 0), variance: countersOf(() => 0), spend: 0 };

export function add(a: Sum, b: Sum): Sum {
  return {
    counts: countersOf((counter) => a.counts[counter] + b.counts[counter]),
    variance: countersOf((counter) => a.variance[counter] + b.variance[counter]),
    spend: a.spend + b.spend,
  };
}

export function figuresOf({ counts, variance, spend }: Sum): Figures {
  const error = countersOf((counter) => Math.round(Math.sqrt(variance[counter])));
  // A ratio of two numbers that are mostly noise would mislead.
  const ctr = counts.views > 3 * error.views ? counts.clicks / counts.views : null;
  return { counts, error, ctr, spend };
}

/** Splits whole cents by weight so that the parts add up exactly. */
export function apportion(micros: number, weights: number[]): number[] {
  const positive = weights.some((weight) => weight > 0)
    ? weights.map((weight) => Math.max(0, weight))
    : weights.map(() => 1);
  const whole = positive.reduce((total, weight) => total + weight, 0);
  let [running, given] = [0, 0];
  return positive.map((weight) => {
    running += weight;
    const part = Math.round((micros / CENT) * (running / whole)) * CENT - given;
    given += part;
    return part;
  });
}
