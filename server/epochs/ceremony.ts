// The two rounds that turn a plan into a manifest: key shares, then signatures.
import * as core from '#core/node.js';
import { fromHex } from '../../protocol/bytes.ts';
import { MANIFEST } from '../../protocol/manifest.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { documentId, signBody } from '../../protocol/signed.ts';
import { FINAL_PLAN, manifestBody } from '../../protocol/trustee-charter.ts';
import type { AnswerOf } from '../../protocol/trustee-work.ts';
import type { Context } from '../context.ts';
import { getFile, putFile } from '../store/files.ts';
import { insertManifest } from '../store/manifests.ts';
import { atomically } from '../store/open.ts';
import {
  deletePlan,
  insertKeyShare,
  type PendingEpoch,
  pendingEpochs,
  setPlanManifest,
  setPlanSignature,
} from '../store/plans.ts';
import { blame, checkSignature, describeDays, type Errand, type Sender } from './errand.ts';

function shareFiles({ shares }: PendingEpoch): string[] {
  return shares.flatMap((share) => share?.file ?? []);
}

export function ceremonyErrands({ keys }: Context, epoch: PendingEpoch): Errand[] {
  const { id: subject, plan, signed, manifest, shares } = epoch;
  const days = describeDays(plan.firstDay, plan.lastDay);
  return plan.trustees.flatMap((trustee, index): Errand[] => {
    if (!shares[index]) {
      const what = `a key share for ${days}`;
      return [{ trustee, task: { kind: 'key_share', subject, plan: signed }, files: [], what }];
    }
    if (manifest === null || shares[index].signature !== null) return [];
    const [files, what] = [shareFiles(epoch), `a signature on the manifest for ${days}`];
    const final = signBody(core, FINAL_PLAN, signed.body, keys.signing).signature;
    return [{ trustee, task: { kind: 'manifest', subject, shares: files, final }, files, what }];
  });
}

async function findPlan({ store }: Context, id: string): Promise<PendingEpoch | undefined> {
  return (await pendingEpochs(store)).find((epoch) => epoch.id === id);
}

export async function takeKeyShare(
  context: Context,
  { trustee, files }: Sender,
  answer: AnswerOf<'key_share'>,
): Promise<void> {
  const epoch = await findPlan(context, answer.subject);
  if (!epoch) return;
  const share = files.get(answer.share);
  const check = core.checkKeyShare(
    epoch.plan.rules,
    fromHex(epoch.id),
    fromHex(trustee.key),
    share,
  );
  await blame(check, 'bad_key_share', 'its key share fails the proof of possession');
  const file = await putFile(context.store, share);
  await insertKeyShare(context.store, { plan: epoch.id, trustee: trustee.key, file });
}

export async function takeSignature(
  context: Context,
  { trustee }: Sender,
  { subject, signature }: AnswerOf<'manifest'>,
): Promise<void> {
  const body = (await findPlan(context, subject))?.manifest;
  if (!body) return;
  checkSignature(MANIFEST, body, trustee, signature);
  await setPlanSignature(context.store, subject, trustee.key, signature);
}

/** Combines the keys of each plan that has all its shares, and publishes what all have signed. */
export async function advanceCeremonies({ store, log }: Context): Promise<void> {
  for (const epoch of await pendingEpochs(store)) {
    const { id, plan, manifest: body, shares } = epoch;
    const signatures = shares.flatMap((share) =>
      share?.signature ? { key: share.trustee, signature: share.signature } : [],
    );
    if (body === null && shares.every(Boolean)) {
      const files = shareFiles(epoch);
      const parts = await Promise.all(files.map((file) => getFile(store, file)));
      const keys = await putFile(store, await core.combineKeyShares(plan.rules, parts));
      await setPlanManifest(store, id, manifestBody(plan, files, keys));
    } else if (body !== null && signatures.length === shares.length) {
      const period = { first_day: plan.firstDay, last_day: plan.lastDay };
      await atomically(store, async (tx) => {
        const file = await putFile(tx, encodeJson({ body, signatures }));
        await insertManifest(tx, { id: documentId(core, body), ...period, body, file });
        await deletePlan(tx, epoch);
      });
      log.info({ days: describeDays(plan.firstDay, plan.lastDay) }, 'manifest published');
    }
  }
}
