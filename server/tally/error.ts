// The ± of a figure. Each trustee adds its own noise to every counter of every batch.
import type { Counters, Rules } from '../../protocol/manifest.ts';
import { countersOf } from '../store/totals.ts';

type Noise = Pick<Rules, 'layout' | 'trustees' | 'viewSigma' | 'flagSigma'>;
type Counter = keyof Counters;

const VIEW_COUNTERS: Counter[] = ['views', 'firstViews', 'byInterest', 'bySearch'];
const LEAN_COUNTERS: Counter[] = ['views', 'clicks', 'conversions'];

function variance({ layout, trustees, viewSigma, flagSigma }: Noise, counter: Counter): number {
  if (layout === 'lean' && !LEAN_COUNTERS.includes(counter)) return 0;
  return trustees * (VIEW_COUNTERS.includes(counter) ? viewSigma : flagSigma) ** 2;
}

/**
 * The standard error of a sum of cells, a cell being one ad in one batch: σ·√(trustees·cells).
 * Give the rules of each cell's batch. Two standard errors cover 95% of figures.
 */
export function standardError(cells: readonly Noise[]): Counters {
  return countersOf((counter) =>
    Math.sqrt(cells.reduce((total, rules) => total + variance(rules, counter), 0)),
  );
}
