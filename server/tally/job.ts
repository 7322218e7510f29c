// Takes each closed batch as far as it can go: to the trustees, to its totals, or to `unopened`.
import * as core from '#core/node.js';
import { fromUtf8 } from '../../protocol/bytes.ts';
import { asRefusal } from '../../protocol/errors.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { DAY_MS, dayOf } from '../../protocol/time.ts';
import { KEY_DAYS } from '../../protocol/trustee-charter.ts';
import { knownEpoch } from '../admission/epochs.ts';
import type { Context } from '../context.ts';
import type { Job } from '../jobs/runner.ts';
import { slotAds } from '../store/catalogs.ts';
import { getFile, putFile } from '../store/files.ts';
import { type Epoch, epochsFrom } from '../store/manifests.ts';
import { dropNoise, heldNoise, noiseOfBatch } from '../store/noise.ts';
import {
  abandonBatch,
  abandonOpenBatch,
  type ClosedBatch,
  closedBatches,
  finishBatch,
  sharesOfRequest,
  sumOfBatch,
} from '../store/requests.ts';
import { spoiltBatches } from '../store/spent.ts';
import { deleteSetbacksBefore } from '../store/trustees.ts';
import { fixRequest } from './request.ts';
import { countersAt, encodeTotals, isZero } from './totals.ts';

const SETBACK_DAYS = 90;

export const tallyJob: Job = {
  name: 'tally',
  async run(context) {
    const { store, log } = context;
    for (const batch of await closedBatches(store)) {
      // One batch's trouble must not hold up the rest.
      await advance(context, batch).catch((err) => {
        if (asRefusal(err)?.code === 'conflict') return;
        log.error({ err, batch: batch.id }, 'tally failed');
      });
    }
    await forgetExpired(context);
  },
};

/**
 * Runs before closing, which would merge such a batch with sound ones and lose those too. A batch
 * that has a request is left to the trustees, who may have answered it before the restore.
 */
export const spoiltJob: Job = {
  name: 'spoilt-batches',
  async run(context) {
    const spoilt = await spoiltBatches(context.store);
    if (spoilt.length === 0) return;
    const asked = (await closedBatches(context.store)).filter(({ request }) => request);
    for (const { batch, refusers } of spoilt) {
      if (asked.some(({ id }) => id === batch.id)) continue;
      const { trustees } = (await knownEpoch(context.store, batch.manifest)).manifest;
      const names = trustees.flatMap(({ key, name }) => (refusers.includes(key) ? name : []));
      const reason = `it holds ballots refused since a restore, on the word of ${names.join(', ')}`;
      if (batch.state === 'open') await abandonOpenBatch(context.store, batch, reason);
      else await giveUp(context, batch.id, reason);
    }
  },
};

export async function giveUp(
  { store, log }: Context,
  batch: string,
  reason: string,
): Promise<void> {
  await abandonBatch(store, batch, reason);
  log.warn({ batch, reason }, 'a batch stays unopened');
}

async function advance(context: Context, batch: ClosedBatch): Promise<void> {
  const epoch = await knownEpoch(context.store, batch.manifest);
  const silent = epoch.manifest.trustees.filter(({ key }) => !batch.answered.includes(key));
  if (batch.request && silent.length === 0) {
    await open(context, epoch, batch, batch.request.id);
  } else if (dayOf(context.now()) > epoch.manifest.lastDay + KEY_DAYS) {
    const names = silent.map(({ name }) => name).join(', ');
    await giveUp(context, batch.id, `the keys expired before a share came from ${names}`);
  } else if (!batch.request) {
    await fixRequest(context.store, epoch, batch);
  }
}

async function open(
  context: Context,
  { id, manifest }: Epoch,
  batch: ClosedBatch,
  request: string,
): Promise<void> {
  const { store } = context;
  const answers = await sharesOfRequest(store, request);
  const noise = (await noiseOfBatch(store, batch.id)).map(({ sum }) => sum);
  const sum = await core.addSums(manifest.rules, [await sumOfBatch(store, batch.id), ...noise]);
  const shares = answers.map(({ share }) => share);
  let totals: Int32Array;
  try {
    totals = await core.openBatch(manifest.rules, sum, shares, batch.ballots);
  } catch (error) {
    if (asRefusal(error)?.code !== 'corrupt_batch') throw error;
    const reason =
      'every share is right, but the sum does not decode: bad noise, or a damaged store';
    return giveUp(context, batch.id, reason);
  }

  const rows = [...(await slotAds(store, id, batch.edition))]
    .map(([slot, ad]) => ({ batch: batch.id, ad, ...countersAt(totals, slot) }))
    .filter((row) => !isZero(row));
  const signatures = manifest.trustees.map(({ key }) => ({
    key,
    signature: answers.find(({ trustee }) => trustee === key)?.signature,
  }));
  const body = fromUtf8(await getFile(store, request));
  const file = await putFile(store, encodeJson({ body, signatures }));
  await finishBatch(store, batch.id, { file, totals: encodeTotals(totals) }, rows);
}

async function forgetExpired({ store, now }: Context): Promise<void> {
  const held = await heldNoise(store);
  const live = (await epochsFrom(store, dayOf(now()) - KEY_DAYS)).map(({ id }) => id);
  for (const { trustee, serial, manifest, state } of held) {
    if (state === 'taken' || live.includes(manifest)) continue;
    await dropNoise(store, trustee, [serial], state);
  }
  await deleteSetbacksBefore(store, now() - SETBACK_DAYS * DAY_MS);
}
