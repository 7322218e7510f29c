// Fixes what the trustees are asked to open, and checks the shares that they send back.
import * as core from '#core/node.js';
import { fromHex, fromUtf8 } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { encodeJson, parseJson } from '../../protocol/parse.ts';
import {
  BATCH_REQUEST,
  BatchRequest,
  batchTags,
  composeRequest,
} from '../../protocol/trustee-batch.ts';
import { isNoised } from '../../protocol/trustee-charter.ts';
import { Files } from '../../protocol/trustee-parcel.ts';
import type { AnswerOf } from '../../protocol/trustee-work.ts';
import { knownEpoch } from '../admission/epochs.ts';
import type { Context } from '../context.ts';
import { blame, checkSignature, describeDays, type Errand, type Sender } from '../epochs/errand.ts';
import type { Batch } from '../store/batches.ts';
import { getFile, putFile } from '../store/files.ts';
import type { Epoch } from '../store/manifests.ts';
import { heldNoise, takeNoise } from '../store/noise.ts';
import { atomically, type Store } from '../store/open.ts';
import { ballotsOfBatch, type ClosedBatch, insertRequest, insertShare } from '../store/requests.ts';
import { noiseBallotOf } from './noise.ts';

export function describeBatch({ id, ballots, first_day, last_day }: Batch): string {
  return `batch ${id} (${describeDays(first_day, last_day)}, ballots: ${ballots})`;
}

/**
 * Does nothing while a trustee's noise is out of stock. The first trustee to answer a request
 * spends its ballots, so from then on no other request can open them.
 */
export async function fixRequest(
  store: Store,
  { id, manifest }: Epoch,
  batch: Batch,
): Promise<void> {
  const noisy = isNoised(manifest.rules) ? manifest.trustees : [];
  const stock = (await heldNoise(store)).filter(
    (row) => row.manifest === id && row.state === 'stock',
  );
  const noise = noisy.flatMap(({ key }) => stock.find(({ trustee }) => trustee === key) ?? []);
  if (noise.length < noisy.length) return;

  const files = new Files(core);
  const tags = noise.map(noiseBallotOf).map(({ serial, tag }) => ({ serial, tag }));
  const request = composeRequest(id, await ballotsOfBatch(store, batch.id), tags, files);
  const { keys, proofs } = request;
  const row = { batch: batch.id, id: files.add(encodeJson(request)), keys, proofs };
  await atomically(store, async (tx) => {
    if (!(await insertRequest(tx, row))) return;
    for (const ballot of noise) {
      if (await takeNoise(tx, ballot, batch.id)) continue;
      throw new Refusal('conflict', 'another batch took this noise first');
    }
    for (const file of files.all()) await putFile(tx, file);
  });
}

export function batchErrands({ manifest }: Epoch, batch: ClosedBatch): Errand[] {
  if (!batch.request) return [];
  const { id, keys, proofs } = batch.request;
  return manifest.trustees
    .filter(({ key }) => !batch.answered.includes(key))
    .map((trustee) => ({
      trustee,
      task: { kind: 'batch', subject: id },
      files: [id, keys, proofs],
      what: `a share of ${describeBatch(batch)}`,
    }));
}

export async function loadFiles(store: Store, hashes: string[]): Promise<Files> {
  const files = new Files(core);
  for (const hash of hashes) files.add(await getFile(store, hash));
  return files;
}

export async function takeShare(
  { store }: Context,
  { trustee, files }: Sender,
  { subject, signature, ...answer }: AnswerOf<'batch'>,
): Promise<void> {
  const body = fromUtf8(await getFile(store, subject));
  checkSignature(BATCH_REQUEST, body, trustee, signature);
  const request = parseJson(BatchRequest, body, 'a stored request', 'internal');
  const { id, manifest } = await knownEpoch(store, request.manifest);
  const place = manifest.trustees.findIndex(({ key }) => key === trustee.key);
  const keyShare = await getFile(store, manifest.shares[place] ?? '');
  const tags = batchTags(request, await loadFiles(store, [request.keys, request.proofs]));
  const share = files.get(answer.share);
  const check = core.checkDecryptionShare(manifest.rules, fromHex(id), keyShare, tags, share);
  await blame(check, 'bad_share', 'its decryption share fails its proof');
  await insertShare(store, { request: subject, trustee: trustee.key, signature, share });
}
