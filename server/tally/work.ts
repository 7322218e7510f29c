// What the trustees still owe, and the parcel that asks one of them for it.
import * as core from '#core/node.js';
import { Refusal } from '../../protocol/errors.ts';
import type { Trustee } from '../../protocol/manifest.ts';
import { signDocument } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import { KEY_DAYS } from '../../protocol/trustee-charter.ts';
import { encodeParcel, Files } from '../../protocol/trustee-parcel.ts';
import { MAX_TASKS, type Task, WORK, type Work } from '../../protocol/trustee-work.ts';
import type { Context } from '../context.ts';
import { ceremonyErrands } from '../epochs/ceremony.ts';
import type { Errand } from '../epochs/errand.ts';
import { getFile } from '../store/files.ts';
import { epochsFrom } from '../store/manifests.ts';
import { markAsked } from '../store/noise.ts';
import { pendingEpochs } from '../store/plans.ts';
import { closedBatches } from '../store/requests.ts';
import { listSetbacks, type Setback, trusteeRow } from '../store/trustees.ts';
import { noiseErrands } from './noise.ts';
import { batchErrands } from './request.ts';

/**
 * Audits come first: they add no file, so a full parcel is never a reason to skip one. The rest go
 * by urgency, since without a manifest the network stops.
 */
export async function listErrands(context: Context): Promise<Errand[]> {
  const { store, now } = context;
  const epochs = await epochsFrom(store, dayOf(now()) - KEY_DAYS);
  const closed = await closedBatches(store);
  const noise = await noiseErrands(context, closed);
  return [
    ...noise.filter(({ task }) => task.kind === 'audit'),
    ...(await pendingEpochs(store)).flatMap((epoch) => ceremonyErrands(context, epoch)),
    ...epochs.flatMap((epoch) =>
      closed.flatMap((batch) => (batch.manifest === epoch.id ? batchErrands(epoch, batch) : [])),
    ),
    ...noise.filter(({ task }) => task.kind !== 'audit'),
  ];
}

export function setbackOf(setbacks: Setback[], { trustee, task }: Errand): Setback | undefined {
  return setbacks.find(
    (row) => row.trustee === trustee.key && row.kind === task.kind && row.subject === task.subject,
  );
}

/** Those in the settings, and any since replaced whose keys are still needed. */
export async function activeTrustees({ config, store, now }: Context): Promise<Trustee[]> {
  const all = [
    ...config.trustees,
    ...(await pendingEpochs(store)).flatMap(({ plan }) => plan.trustees),
    ...(await epochsFrom(store, dayOf(now()) - KEY_DAYS)).flatMap((e) => e.manifest.trustees),
  ];
  return all.filter(({ key }, index) => all.findIndex((other) => other.key === key) === index);
}

export async function trusteeByKey(context: Context, key: string): Promise<Trustee> {
  const trustee = (await activeTrustees(context)).find((listed) => listed.key === key);
  if (!trustee) throw new Refusal('forbidden', 'this network has no trustee with that key');
  return trustee;
}

/**
 * `replyTo` is the id of the answers just received, or null for a file. A file is worth a journey,
 * so it also holds tasks that the trustee has lately refused.
 */
export async function packWork(
  context: Context,
  { key }: Trustee,
  replyTo: string | null,
): Promise<{ parcel: Uint8Array; tasks: Task[] }> {
  const { store, keys, now } = context;
  const setbacks = replyTo === null ? [] : await listSetbacks(store);
  const files = new Files(core);
  const tasks: Task[] = [];
  for (const errand of await listErrands(context)) {
    // A serial can be offered again, and its second audit must not wait on the first one's setback.
    const setback = errand.task.kind === 'audit' ? undefined : setbackOf(setbacks, errand);
    if (errand.trustee.key !== key || (setback?.retry_at ?? 0) > now()) continue;
    if (files.full || tasks.length === MAX_TASKS) break;
    for (const hash of errand.files) files.add(await getFile(store, hash));
    tasks.push(errand.task);
  }
  const audits = tasks.flatMap(({ kind, subject }) => (kind === 'audit' ? subject : []));
  await markAsked(store, key, audits);
  const { ticket, last_opened: lastOpened } = await trusteeRow(store, key);
  const work: Work = { version: 1, trustee: key, ticket, replyTo, lastOpened, tasks };
  return { parcel: encodeParcel(signDocument(core, WORK, work, keys.signing), files), tasks };
}
