// An epoch at the trustee: making its share of the keys, signing its manifest, and erasing it.
import * as core from '#core/node.js';
import { fromHex, toHex } from '../protocol/bytes.ts';
import { asRefusal, Refusal } from '../protocol/errors.ts';
import { type EpochPlan, MANIFEST, MAX_EPOCH_DAYS } from '../protocol/manifest.ts';
import { documentId, openDocument, peekDocument, signBody } from '../protocol/signed.ts';
import { dateOf, dayOf } from '../protocol/time.ts';
import {
  FINAL_PLAN,
  fingerprint,
  KEY_DAYS,
  manifestBody,
  PLAN,
  planId,
} from '../protocol/trustee-charter.ts';
import type { Files } from '../protocol/trustee-parcel.ts';
import type { Answer, TaskOf } from '../protocol/trustee-work.ts';
import { describePolicy, membershipOf } from './folder.ts';
import { record } from './log.ts';
import { checkRoom } from './room.ts';
import { erasedThrough, type Session, saveSecrets, signingKey } from './session.ts';
import type { EpochSummary } from './store.ts';

/** The longest lead that an operator can set, and a day for clocks that disagree. */
const MAX_LEAD_DAYS = MAX_EPOCH_DAYS + 1;

/** The refusal of a plan whose days this trustee has signed for already. */
export class Overlap extends Refusal {
  readonly signedPlan: string;

  constructor(signed: EpochSummary) {
    super('overlapping_epoch', `it has signed another manifest for ${period(signed)}`);
    this.signedPlan = signed.signedPlan;
  }
}

function period({ firstDay, lastDay }: { firstDay: number; lastDay: number }): string {
  return `${dateOf(firstDay)} to ${dateOf(lastDay)}`;
}

function planOf({ signedPlan }: EpochSummary): EpochPlan {
  return peekDocument(PLAN, JSON.parse(signedPlan));
}

function checkPlan({ store, now }: Session, plan: EpochPlan, id: string): void {
  // A restored server may ask again for a signed epoch, which keeps its terms under a new policy.
  if (store.epochs().some((epoch) => epoch.plan === id && epoch.manifest !== null)) return;
  const { charter, policy } = membershipOf(store);
  if (fingerprint(core, plan) !== fingerprint(core, charter)) {
    throw new Refusal('against_policy', 'the plan names other parties than this trustee joined');
  }
  const { viewSigma, flagSigma } = plan.rules;
  const tooSmall = plan.minBatch < policy.minBatch;
  if (tooSmall || viewSigma < policy.viewSigma || flagSigma < policy.flagSigma) {
    throw new Refusal('against_policy', `it signs only for ${describePolicy(policy)}`);
  }
  const today = dayOf(now());
  if (plan.lastDay < today || plan.firstDay > today + MAX_LEAD_DAYS) {
    const detail = `${period(plan)} is past or too far ahead; its date is ${dateOf(today)}`;
    throw new Refusal('against_policy', detail);
  }
  if (plan.firstDay <= erasedThrough(store)) {
    const last = dateOf(erasedThrough(store));
    throw new Refusal('overlapping_epoch', `it has signed and erased epochs up to ${last}`);
  }
  const clash = store
    .epochs()
    .filter((other) => other.manifest !== null && other.plan !== id)
    .find(({ firstDay, lastDay }) => firstDay <= plan.lastDay && plan.firstDay <= lastDay);
  if (clash) throw new Overlap(clash);
}

export async function shareKeys(
  session: Session,
  task: TaskOf<'key_share'>,
  outgoing: Files,
): Promise<Answer> {
  const { store, secrets, self } = session;
  const operator = { name: 'the operator', key: membershipOf(store).charter.operatorKey };
  const plan = openDocument(core, PLAN, task.plan, [operator]);
  const id = planId(core, plan);
  checkPlan(session, plan, id);

  let share = store.epoch('plan', id)?.share;
  if (!share) {
    const signedPlan = JSON.stringify(task.plan);
    checkRoom(store.epochs(), signedPlan);
    const seed = core.newSeed();
    share = await core.makeKeyShare(plan.rules, fromHex(id), fromHex(self.key), seed);
    secrets.epochSeeds[id] = toHex(seed);
    await saveSecrets(session);
    const { firstDay, lastDay } = plan;
    store.addEpoch({ plan: id, signedPlan, firstDay, lastDay, share, manifest: null, keys: null });
  }
  return { kind: 'key_share', subject: id, share: outgoing.add(share) };
}

export async function signManifest(
  session: Session,
  { subject, shares, final }: TaskOf<'manifest'>,
  incoming: Files,
): Promise<Answer> {
  const { store, self } = session;
  const epoch = store.epoch('plan', subject);
  if (!epoch) throw new Refusal('unknown_epoch', 'it holds no keys for this plan');
  const plan = planOf(epoch);
  checkPlan(session, plan, subject);
  const signatures = [{ key: plan.operatorKey, signature: final }];
  const finalPlan = { body: JSON.parse(epoch.signedPlan).body, signatures };
  openDocument(core, FINAL_PLAN, finalPlan, [{ name: 'the operator', key: plan.operatorKey }]);
  if (shares.length !== plan.trustees.length) {
    throw new Refusal('bad_manifest', 'the manifest needs one key share from each trustee');
  }

  const parts = shares.map((hash) => incoming.get(hash));
  for (const [index, { name, key }] of plan.trustees.entries()) {
    const part = parts[index] ?? new Uint8Array();
    // A proof of possession is not a signature: anyone can make one in this trustee's name.
    if (key === self.key && Buffer.compare(part, epoch.share) !== 0) {
      throw new Refusal('bad_key_share', `the key share given as ${name}'s is not the one it made`);
    }
    await core.checkKeyShare(plan.rules, fromHex(subject), fromHex(key), part).catch((error) => {
      if (!asRefusal(error)) throw error;
      throw new Refusal('bad_key_share', `the key share of ${name} fails its proof of possession`);
    });
  }
  const keys = await core.combineKeyShares(plan.rules, parts);
  const body = manifestBody(plan, shares, toHex(core.sha256(keys)));
  const id = documentId(core, body);

  if (epoch.manifest === null) {
    store.atomically(() => {
      store.markSigned(subject, JSON.stringify(finalPlan), id, keys);
      record(session, { event: 'signed', subject: id, detail: `the epoch ${period(plan)}` });
    });
  } else if (epoch.manifest !== id) {
    throw new Overlap(epoch);
  }
  const { signature } = signBody(core, MANIFEST, body, signingKey(session));
  return { kind: 'manifest', subject, signature };
}

export interface SignedEpoch {
  planId: string;
  plan: EpochPlan;
  /** This trustee's place in the manifest. */
  index: number;
  share: Uint8Array;
  keys: Uint8Array;
}

/** The epoch of a manifest that this trustee signed and may still work for. */
export function signedEpoch({ store, self, now }: Session, manifest: string): SignedEpoch {
  const epoch = store.epoch('manifest', manifest);
  if (!epoch?.keys || dayOf(now()) > epoch.lastDay + KEY_DAYS) {
    throw new Refusal('unknown_epoch', 'it never signed this manifest, or its keys have expired');
  }
  const plan = planOf(epoch);
  const index = plan.trustees.findIndex(({ key }) => key === self.key);
  return { planId: epoch.plan, plan, index, share: epoch.share, keys: epoch.keys };
}

/** Erases the seeds of expired epochs, and of noise that went into a batch. */
export async function eraseExpired(session: Session): Promise<void> {
  const { store, secrets, now } = session;
  const today = dayOf(now());
  for (const epoch of store.epochs()) {
    if (today <= epoch.lastDay + (epoch.manifest ? KEY_DAYS : 0)) continue;
    store.atomically(() => {
      store.deleteEpoch(epoch.plan);
      if (epoch.manifest) store.setSetting('erased', Math.max(erasedThrough(store), epoch.lastDay));
      const subject = epoch.manifest ?? epoch.plan;
      record(session, { event: 'erased', subject, detail: `the keys of ${period(epoch)}` });
    });
  }
  const needed = new Set([
    ...store.epochs().map(({ plan }) => plan),
    ...store.unusedNoise().map(({ serial }) => serial),
  ]);
  let erased = false;
  for (const seeds of [secrets.epochSeeds, secrets.noiseSeeds]) {
    for (const name of Object.keys(seeds)) {
      if (!needed.has(name)) erased = delete seeds[name];
    }
  }
  if (erased) await saveSecrets(session);
}
