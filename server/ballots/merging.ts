// Which open batches close together. A batch is one sum, so it can be merged but never split.
import { groupBy } from '../../host/group-by.ts';
import type { Batch } from '../store/batches.ts';

export type Mergeable = Pick<Batch, 'language' | 'country' | 'ballots'>;

export interface Limits {
  minBatch: number;
  maxBatch: number;
}

/** What merged batches must share, from the most to the least. Null sits a level out. */
const LEVELS: readonly ((batch: Mergeable) => unknown)[] = [
  (batch) => batch,
  ({ language, country }) => `${language}/${country}`,
  ({ country }) => country,
  ({ language }) => language,
  () => 'world',
];

/**
 * Each batch closes alone if it is large enough; else with its bucket's other days, its country,
 * its language or the world, whichever first reaches the minimum. The rest carry over, unmerged.
 */
export function mergeLeast<T extends Mergeable>(batches: readonly T[], limits: Limits): T[][] {
  const merges: T[][] = [];
  let left = batches;
  for (const level of LEVELS) {
    const alike = groupBy(left, level);
    alike.delete(null);
    const made = [...alike.values()].flatMap((group) => mergeMost(group, limits));
    const taken = new Set(made.flat());
    left = left.filter((batch) => !taken.has(batch));
    merges.push(...made);
  }
  return merges;
}

/** As few merges as first-fit packing finds. It leaves out what cannot reach the minimum. */
export function mergeMost<T extends Mergeable>(
  batches: readonly T[],
  { minBatch, maxBatch }: Limits,
): T[][] {
  const merges: T[][] = [];
  for (const batch of batches.toSorted((a, b) => b.ballots - a.ballots)) {
    const merge = merges.find((parts) => size(parts) + batch.ballots <= maxBatch);
    if (merge) merge.push(batch);
    else merges.push([batch]);
  }
  // Packing tightly can leave a remainder under the minimum. The others spare what they can.
  for (const short of merges) {
    for (const other of merges) {
      for (const batch of other.toReversed()) {
        if (size(short) >= minBatch) break;
        const canSpare = size(other) - batch.ballots >= minBatch;
        if (canSpare && size(short) + batch.ballots <= maxBatch) {
          short.push(...other.splice(other.indexOf(batch), 1));
        }
      }
    }
  }
  return merges.filter((parts) => size(parts) >= minBatch);
}

function size(parts: readonly Mergeable[]): number {
  return parts.reduce((count, { ballots }) => count + ballots, 0);
}
