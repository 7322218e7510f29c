// Each commit adds a row to its batch's sums. Folding adds the rows up, outside any transaction.
import * as core from '#core/node.js';
import type { Rules } from '../../protocol/manifest.ts';
import { knownEpoch } from '../admission/epochs.ts';
import { shuffled } from '../catalog/order.ts';
import type { Job } from '../jobs/runner.ts';
import type { Store } from '../store/open.ts';
import { batchesToFold, readSums, replaceSums, sumIds } from '../store/open-batches.ts';

/** A fold also reads and encodes its result, which fewer rows than this would not repay. */
const WORTH_FOLDING = 16;
const MAX_FOLD_BYTES = 32 * 2 ** 20;
const MAX_FOLD_ROWS = 500;

export const foldJob: Job = {
  name: 'fold',
  shared: true,
  async run({ store }) {
    // Each worker goes in its own order. Where two meet, one's work is dropped.
    for (const { id, manifest } of shuffled(await batchesToFold(store, WORTH_FOLDING))) {
      await foldBatch(store, (await knownEpoch(store, manifest)).manifest.rules, id);
    }
  },
};

/** Folds the rows that the batch has now into one. It stops if another job gets to any first. */
export async function foldBatch(store: Store, rules: Rules, batch: string): Promise<void> {
  const fitting = Math.floor(MAX_FOLD_BYTES / core.ballotShape(rules).keyBytes);
  const step = Math.max(2, Math.min(fitting, MAX_FOLD_ROWS));
  const ids = await sumIds(store, batch);
  while (ids.length > 1) {
    const parts = ids.splice(0, step);
    const sums = await readSums(store, parts);
    if (sums.length < parts.length) return;
    const total = await replaceSums(store, batch, parts, await core.addSums(rules, sums));
    if (!total) return;
    ids.push(total);
  }
}
