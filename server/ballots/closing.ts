// Turns open batches into closed ones. Each step is its own transaction, so a job that is killed
// between two leaves work that the next pass finds.

import { groupBy } from '../../host/group-by.ts';
import { dayOf } from '../../protocol/time.ts';
import { isPastGrace, knownEpoch } from '../admission/epochs.ts';
import type { Config } from '../config.ts';
import type { Context } from '../context.ts';
import type { Job } from '../jobs/runner.ts';
import type { Epoch } from '../store/manifests.ts';
import {
  markClosed,
  markUnopened,
  type OpenBatch,
  openBatches,
  sealBatches,
} from '../store/open-batches.ts';
import { foldBatch } from './fold.ts';
import { mergeLeast, mergeMost } from './merging.ts';

type Closing = Config['privacy']['closing'];

export const closingJob: Job = {
  name: 'close',
  async run(context) {
    await closeBatches(context);
  },
};

/** Closes what is due; with `eager`, all that reaches the minimum. Returns how many closed. */
export async function closeBatches(context: Context, { eager = false } = {}): Promise<number> {
  const { store, config, now } = context;
  const today = dayOf(now());
  const filling = (await openBatches(store)).filter(({ lane }) => lane !== null);
  for (const [manifest, batches] of groupBy(filling, (batch) => batch.manifest)) {
    const epoch = await knownEpoch(store, manifest);
    for (const edition of groupBy(batches, (batch) => batch.edition).values()) {
      await sealDue(context, epoch, edition, eager ? 'eager' : config.privacy.closing, today);
    }
  }
  return closeSealed(context);
}

/** `batches` are those of one edition that still take ballots. */
async function sealDue(
  { store, log }: Context,
  epoch: Epoch,
  batches: OpenBatch[],
  closing: Closing,
  today: number,
): Promise<void> {
  const { minBatch, rules, lastDay } = epoch.manifest;
  const isOver = isPastGrace(epoch, today);
  const isDue = (batch: OpenBatch): boolean => {
    if (isOver || closing === 'eager') return true;
    // By the day of arrival, so that late ballots wait for the next close with everyone else's.
    return today > (closing === 'epoch' ? lastDay : (batch.begun_day ?? batch.last_day));
  };
  const merge = closing === 'epoch' ? mergeMost : mergeLeast;
  const merges = merge(batches.filter(isDue), { minBatch, maxBatch: rules.maxBatch });
  for (const parts of merges) {
    const ids = parts.map(({ id }) => id);
    await sealBatches(store, ids, rules.maxBatch);
  }

  if (!isOver) return;
  const merged = new Set(merges.flat());
  for (const batch of batches.filter((batch) => !merged.has(batch))) {
    if (await markUnopened(store, batch)) {
      log.info({ batch: batch.id, ballots: batch.ballots }, 'batch stays under the minimum');
    }
  }
}

async function closeSealed({ store, log }: Context): Promise<number> {
  let closed = 0;
  for (const { id, manifest, lane, ballots } of await openBatches(store)) {
    if (lane !== null) continue;
    await foldBatch(store, (await knownEpoch(store, manifest)).manifest.rules, id);
    if (!(await markClosed(store, id))) continue;
    log.info({ batch: id, ballots }, 'batch closed');
    closed++;
  }
  return closed;
}
