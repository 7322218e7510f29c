// Keeps noise from every trustee in stock, and audits a random part of it.
// Noise has no range proof. A trustee learns which ballots are audited only after committing.
import { randomInt } from 'node:crypto';
import * as core from '#core/node.js';
import { fromHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { GRACE_DAYS, type Trustee } from '../../protocol/manifest.ts';
import { openDocument, peekDocument } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import { NOISE_BALLOT, type NoiseBallot } from '../../protocol/trustee-batch.ts';
import { isNoised, KEY_DAYS } from '../../protocol/trustee-charter.ts';
import { type AnswerOf, MAX_NOISE_STOCK } from '../../protocol/trustee-work.ts';
import { knownEpoch } from '../admission/epochs.ts';
import type { Context } from '../context.ts';
import { blame, describeDays, type Errand, type Problem, type Sender } from '../epochs/errand.ts';
import { getFile } from '../store/files.ts';
import { type Epoch, epochsFrom } from '../store/manifests.ts';
import {
  dropNoise,
  type HeldNoise,
  heldNoise,
  insertNoise,
  noiseUnderAudit,
} from '../store/noise.ts';
import type { ClosedBatch } from '../store/requests.ts';
import { countAudit, trusteeRow } from '../store/trustees.ts';

export function noiseBallotOf({ signed }: HeldNoise): NoiseBallot {
  return peekDocument(NOISE_BALLOT, JSON.parse(signed));
}

function placeOf({ manifest }: Epoch, trustee: Trustee): number {
  return manifest.trustees.findIndex(({ key }) => key === trustee.key);
}

export async function noiseErrands(context: Context, closed: ClosedBatch[]): Promise<Errand[]> {
  const { store, config, now } = context;
  const today = dayOf(now());
  const all = await heldNoise(store);
  const errands: Errand[] = [];
  for (const { id, manifest } of await epochsFrom(store, today - KEY_DAYS)) {
    const { rules, firstDay, lastDay, trustees } = manifest;
    if (!isNoised(rules) || firstDay > today + 1) continue;
    const waiting = closed.filter((batch) => batch.manifest === id && !batch.request).length;
    const spare = today <= lastDay + GRACE_DAYS ? config.noise.stock : 0;
    for (const trustee of trustees) {
      const own = all.filter((noise) => noise.manifest === id && noise.trustee === trustee.key);
      const stock = own.flatMap(({ serial, state }) => (state === 'stock' ? serial : []));
      const reserved = own.flatMap(({ serial, state }) => (state === 'stock' ? [] : serial));
      const short = waiting + spare - stock.length;
      const wanted = Math.max(0, Math.min(short, MAX_NOISE_STOCK - own.length));
      const task = { kind: 'noise', subject: id, stock, reserved, wanted } as const;
      const what = wanted > 0 ? `noise for ${describeDays(firstDay, lastDay)}` : null;
      errands.push({ trustee, task, files: [], what });
      for (const { serial: subject } of own.filter(({ state }) => state === 'audit')) {
        const what = 'the seed of a noise ballot under audit';
        errands.push({ trustee, task: { kind: 'audit', subject }, files: [], what });
      }
    }
  }
  return errands;
}

export async function takeNoiseBallots(
  { store, config, now }: Context,
  { trustee, files }: Sender,
  { subject: manifest, ballots, withdrawn }: AnswerOf<'noise'>,
  wanted: number,
): Promise<void> {
  await dropNoise(store, trustee.key, withdrawn, 'stock');
  const epoch = await knownEpoch(store, manifest);
  for (const signed of ballots.slice(0, wanted)) {
    const ballot = openDocument(core, NOISE_BALLOT, signed, [trustee]);
    if (ballot.manifest !== manifest)
      throw new Refusal('bad_noise', 'its noise is for another epoch');
    const { serial } = ballot;
    const sum = files.get(ballot.sum);
    // A bad tag found only by the other trustees would lose a batch, and name nobody.
    const noise = [
      { trustee: placeOf(epoch, trustee), serial: fromHex(serial), tag: fromHex(ballot.tag) },
    ];
    const checks = Promise.all([
      core.checkBatchTags(fromHex(manifest), { groups: [], noise }),
      core.addSums(epoch.manifest.rules, [sum]),
    ]);
    await blame(checks, 'bad_noise', 'its noise ballot is malformed');
    await insertNoise(store, {
      trustee: trustee.key,
      serial,
      manifest,
      day: dayOf(now()),
      state: randomInt(2 ** 32) < config.noise.auditRate * 2 ** 32 ? 'audit' : 'stock',
      batch: null,
      asked: 0,
      signed: JSON.stringify(signed),
      sum,
    });
  }
}

/** For an audit that a trustee left out of its answers. It is not held to one that it never got. */
export async function skipAudit(
  context: Context,
  sender: Sender,
  serial: string,
): Promise<Problem | null> {
  const { key, name } = sender.trustee;
  if (!(await noiseUnderAudit(context.store, key, serial))?.asked) return null;
  await settleAudit(context, sender, serial, null);
  return { code: 'bad_noise', detail: `${name} answered other work, and skipped an audit` };
}

/** `seed` is null if the trustee kept it back. A restore since then excuses that, on the record. */
export async function settleAudit(
  { store }: Context,
  { trustee }: Sender,
  serial: string,
  seed: string | null,
): Promise<void> {
  const noise = await noiseUnderAudit(store, trustee.key, serial);
  if (!noise) return;
  await dropNoise(store, trustee.key, [serial], 'audit');
  if (seed === null) {
    const { cutoff } = await trusteeRow(store, trustee.key);
    const lost = cutoff !== null && cutoff >= noise.day;
    return countAudit(store, trustee.key, lost ? 'excused' : 'failed');
  }
  const epoch = await knownEpoch(store, noise.manifest);
  const check = core.auditNoiseBallot(
    epoch.manifest.rules,
    fromHex(epoch.id),
    await getFile(store, epoch.manifest.keys),
    placeOf(epoch, trustee),
    fromHex(serial),
    fromHex(seed),
    fromHex(noiseBallotOf(noise).tag),
    noise.sum,
  );
  const passed = await check.then(
    () => true,
    () => false,
  );
  await countAudit(store, trustee.key, passed ? 'passed' : 'failed');
  await blame(check, 'bad_noise', 'an audited noise ballot is not what its seed gives');
}
