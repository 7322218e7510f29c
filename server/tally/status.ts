// What the network is waiting for, and from whom.
import type { Trustee } from '../../protocol/manifest.ts';
import { dayOf } from '../../protocol/time.ts';
import { KEY_DAYS } from '../../protocol/trustee-charter.ts';
import type { Context } from '../context.ts';
import { describeDays } from '../epochs/errand.ts';
import type { Batch } from '../store/batches.ts';
import { epochsFrom } from '../store/manifests.ts';
import { pendingEpochs } from '../store/plans.ts';
import { batchesOfManifests, closedBatches } from '../store/requests.ts';
import { listSetbacks, trusteeRow } from '../store/trustees.ts';
import { describeBatch } from './request.ts';
import { activeTrustees, listErrands, setbackOf } from './work.ts';

export interface Awaited {
  /** A trustee's name, or null for the server's own jobs. */
  from: string | null;
  what: string;
  /** Why the last try failed. */
  problem: { code: string; detail: string } | null;
}

/** Empty once every planned epoch is signed, noise is in stock and every closed batch is settled. */
export async function awaited(context: Context): Promise<Awaited[]> {
  const { store } = context;
  // Read before the errands, so that a step which ends in between is reported and not missed.
  const underWay = [
    ...(await pendingEpochs(store)).map(({ id, plan }) => ({
      subject: id,
      what: `the manifest for ${describeDays(plan.firstDay, plan.lastDay)}`,
    })),
    ...(await closedBatches(store)).map((batch) => ({
      subject: batch.request?.id ?? batch.manifest,
      what: `the totals of ${describeBatch(batch)}`,
    })),
  ];
  const errands = (await listErrands(context)).filter(({ what }) => what !== null);
  const setbacks = await listSetbacks(store);
  return [
    ...errands.map((errand) => {
      const setback = setbackOf(setbacks, errand);
      const problem = setback ? { code: setback.code, detail: setback.detail } : null;
      return { from: errand.trustee.name, what: errand.what ?? '', problem };
    }),
    ...underWay
      .filter(({ subject }) => !errands.some(({ task }) => task.subject === subject))
      .map(({ what }) => ({ from: null, what, problem: null })),
  ];
}

export interface TrusteeStatus extends Trustee {
  /** The time of its last answers. */
  seen: number | null;
  /** After a restore, the last day whose ballots it refuses. */
  cutoff: number | null;
  /** `excused` are seeds that it says a restore lost. */
  audits: { passed: number; failed: number; excused: number };
  /** Its latest refusals and wrong answers, newest first. */
  problems: { time: number; code: string; detail: string }[];
}

export async function trusteeStatus(context: Context): Promise<TrusteeStatus[]> {
  const setbacks = await listSetbacks(context.store);
  const statuses: TrusteeStatus[] = [];
  for (const trustee of await activeTrustees(context)) {
    const { seen, cutoff, ...row } = await trusteeRow(context.store, trustee.key);
    const problems = setbacks
      .filter((setback) => setback.trustee === trustee.key)
      .slice(0, 10)
      .map(({ time, code, detail }) => ({ time, code, detail }));
    const audits = {
      passed: row.audits_passed,
      failed: row.audits_failed,
      excused: row.audits_excused,
    };
    statuses.push({ ...trustee, seen, cutoff, audits, problems });
  }
  return statuses;
}

export interface EpochStatus {
  id: string;
  firstDay: number;
  lastDay: number;
  slots: number;
  batches: (Batch & { reason: string | null })[];
}

/** The epochs that end on `fromDay` or later: by default, those whose keys still exist. */
export async function epochStatus(
  { store, now }: Context,
  fromDay = dayOf(now()) - KEY_DAYS,
): Promise<EpochStatus[]> {
  const epochs = await epochsFrom(store, fromDay);
  const ids = epochs.map(({ id }) => id);
  const batches = await batchesOfManifests(store, ids);
  return epochs.map(({ id, manifest: { firstDay, lastDay, rules } }) => ({
    id,
    firstDay,
    lastDay,
    slots: rules.ads,
    batches: batches.filter(({ manifest }) => manifest === id),
  }));
}
