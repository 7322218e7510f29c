// The trustee's stock of noise ballots. Each ends in one batch or in an audit, never in both.
import { randomBytes } from 'node:crypto';
import * as core from '#core/node.js';
import { fromHex, toHex } from '../protocol/bytes.ts';
import { Refusal } from '../protocol/errors.ts';
import { type Signed, signDocument } from '../protocol/signed.ts';
import { NOISE_BALLOT, type NoiseBallot } from '../protocol/trustee-batch.ts';
import { isNoised } from '../protocol/trustee-charter.ts';
import type { Files } from '../protocol/trustee-parcel.ts';
import { type Answer, MAX_NOISE_STOCK, type TaskOf } from '../protocol/trustee-work.ts';
import { signedEpoch } from './epochs.ts';
import { seedOf } from './keys.ts';
import { record } from './log.ts';
import { type Session, saveSecrets, signingKey } from './session.ts';

/** Null if the server's stock is as it should be. */
export async function supplyNoise(
  session: Session,
  { subject: manifest, stock, reserved, wanted }: TaskOf<'noise'>,
  outgoing: Files,
): Promise<Answer | null> {
  const { store, secrets } = session;
  const { planId, plan, index, keys } = signedEpoch(session, manifest);
  if (!isNoised(plan.rules)) throw new Refusal('bad_noise', 'this epoch has no noise');
  const unspent = store
    .unusedNoise()
    .filter((noise) => noise.plan === planId && noise.state === 'unspent')
    .map(({ serial }) => serial);
  const withdrawn = stock.filter((serial) => !unspent.includes(serial));

  // What the server lacks goes out again before any is made, so a repeated task makes none.
  const undelivered = unspent.filter((serial) => ![...stock, ...reserved].includes(serial));
  const count = Math.min(wanted - undelivered.length, MAX_NOISE_STOCK - unspent.length);
  const fresh = Array.from({ length: Math.max(0, count) }, () => toHex(randomBytes(16)));
  if (fresh.length > 0) {
    for (const serial of fresh) secrets.noiseSeeds[serial] = toHex(core.newSeed());
    await saveSecrets(session);
    store.atomically(() => {
      for (const serial of fresh) store.putNoise({ serial, plan: planId, state: 'unspent' });
    });
  }

  const ballots: Signed[] = [];
  for (const serial of [...undelivered, ...fresh].slice(0, wanted)) {
    if (outgoing.full) break;
    const seed = seedOf(secrets.noiseSeeds, serial);
    const id = fromHex(manifest);
    const made = await core.makeNoiseBallot(plan.rules, id, keys, index, fromHex(serial), seed);
    const [tag, sum] = [toHex(made.tag), outgoing.add(made.sum)];
    const ballot: NoiseBallot = { version: 1, manifest, serial, tag, sum };
    ballots.push(signDocument(core, NOISE_BALLOT, ballot, signingKey(session)));
  }
  if (ballots.length + withdrawn.length === 0) return null;
  return { kind: 'noise', subject: manifest, ballots, withdrawn };
}

/** The serial is durably out of use before its seed leaves. */
export function revealNoise(session: Session, { subject }: TaskOf<'audit'>): Answer {
  const { store, secrets } = session;
  store.atomically(() => {
    const noise = store.noise(subject);
    if (!noise) throw new Refusal('bad_noise', 'it has no noise ballot with this serial');
    if (noise.state === 'used') {
      throw new Refusal('noise_spent', 'this noise went into a batch, so its seed stays secret');
    }
    if (noise.state === 'audited') return;
    store.putNoise({ ...noise, state: 'audited' });
    record(session, { event: 'revealed', subject, detail: 'an unused noise seed, for an audit' });
  });
  return { kind: 'audit', subject, seed: toHex(seedOf(secrets.noiseSeeds, subject)) };
}
