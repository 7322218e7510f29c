// Opening a batch. The operator may be hostile, so each check here stands between it and one
// person's ballot. The trustee sees tags alone, and never a sum.
import * as core from '#core/node.js';
import { fromHex, fromUtf8, toHex } from '../protocol/bytes.ts';
import { Refusal } from '../protocol/errors.ts';
import { parseJson } from '../protocol/parse.ts';
import { signBody } from '../protocol/signed.ts';
import { dateOf, dayOf } from '../protocol/time.ts';
import {
  BATCH_REQUEST,
  BatchRequest,
  batchTags,
  checkBatchSize,
  splitKeys,
} from '../protocol/trustee-batch.ts';
import type { Files } from '../protocol/trustee-parcel.ts';
import type { Answer, TaskOf } from '../protocol/trustee-work.ts';
import { type SignedEpoch, signedEpoch } from './epochs.ts';
import { seedOf } from './keys.ts';
import { record } from './log.ts';
import { cutoffOf, type Session, signingKey } from './session.ts';

export async function openBatch(
  session: Session,
  { subject }: TaskOf<'batch'>,
  incoming: Files,
  outgoing: Files,
): Promise<Answer> {
  const { store, secrets } = session;
  const body = fromUtf8(incoming.get(subject));
  const request = parseJson(BatchRequest, body, 'the request');
  const epoch = signedEpoch(session, request.manifest);
  const manifest = fromHex(request.manifest);
  checkBatchSize(request, epoch.plan);
  checkDays(session, request);
  const tags = batchTags(request, incoming);
  await core.checkBatchTags(manifest, tags);

  // A refusal in here rolls everything back, so it spends nothing.
  store.atomically(() => {
    // The same request has the same ΣK, so a second answer tells nothing new.
    if (store.opening(subject)) return;
    spendNoise(session, request, epoch);
    const keys = splitKeys(incoming.get(request.keys));
    const spent = store.spend(subject, request.manifest, keys);
    if (spent > 0) {
      throw new Refusal('ballot_spent', `it has opened ${spent} of these ballots in another batch`);
    }
    const deed = { subject, manifest: request.manifest, ballots: keys.length };
    record(session, { event: 'opened', detail: `a batch of ${keys.length}`, ...deed });
  });

  const seed = seedOf(secrets.epochSeeds, epoch.planId);
  const share = await core.makeDecryptionShare(epoch.plan.rules, manifest, seed, epoch.share, tags);
  const { signature } = signBody(core, BATCH_REQUEST, body, signingKey(session));
  return { kind: 'batch', subject, share: outgoing.add(share), signature };
}

/** With no ballot from the future ever opened, a restore need only cut off the days up to its own. */
function checkDays({ store, now }: Session, { groups }: BatchRequest): void {
  const [today, cutoff] = [dayOf(now()), cutoffOf(store)];
  for (const { day } of groups) {
    if (day > today) {
      throw new Refusal(
        'future_ballot',
        `a ballot is dated ${dateOf(day)}, after ${dateOf(today)}`,
      );
    }
    if (cutoff !== null && day <= cutoff) {
      const detail = `it was restored, and refuses ballots dated up to ${dateOf(cutoff)}`;
      throw new Refusal('before_restore', detail);
    }
  }
}

function spendNoise(
  { store, secrets }: Session,
  request: BatchRequest,
  { index, planId }: SignedEpoch,
): void {
  const own = request.noise[index];
  if (!own) return;
  const noise = store.noise(own.serial);
  if (noise?.plan !== planId) {
    throw new Refusal('bad_noise', "the noise ballot in its name is not from this epoch's stock");
  }
  if (noise.state !== 'unspent') {
    throw new Refusal('noise_spent', `its noise ballot was ${noise.state} before`);
  }
  // Anyone can make a valid tag that names this trustee and serial, for a K of their own.
  if (!own.tag.startsWith(toHex(core.noiseKey(seedOf(secrets.noiseSeeds, own.serial))))) {
    throw new Refusal('bad_noise', 'the noise ballot in its name is not the one that it made');
  }
  store.putNoise({ ...noise, state: 'used' });
}
