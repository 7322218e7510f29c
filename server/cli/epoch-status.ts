// `blindtab epoch status`.

import { groupBy } from '../../host/group-by.ts';
import { dateOf, dayOf } from '../../protocol/time.ts';
import { KEY_DAYS } from '../../protocol/trustee-charter.ts';
import type { Context } from '../context.ts';
import { describeDays } from '../epochs/errand.ts';
import { refusalCounts } from '../store/refusals.ts';
import { describeBatch } from '../tally/request.ts';
import {
  type Awaited,
  awaited,
  type EpochStatus,
  epochStatus,
  type TrusteeStatus,
  trusteeStatus,
} from '../tally/status.ts';
import { show } from './options.ts';

const LISTED_PER_PARTY = 5;

const STATE_WORDS = {
  open: 'still open',
  closed: 'with the trustees',
  final: 'counted',
  unopened: 'unopened',
} as const;

export function awaitedLines(waiting: Awaited[]): string[] {
  if (waiting.length === 0) return ['Nothing is awaited.'];
  return [...groupBy(waiting, ({ from }) => from ?? "the server's jobs")].flatMap(([from, all]) => [
    `Waiting for ${from}:`,
    ...all
      .slice(0, LISTED_PER_PARTY)
      .map(({ what, problem }) => `  ${what}${problem ? `. ${problem.detail}` : ''}`),
    ...(all.length > LISTED_PER_PARTY ? [`  and ${all.length - LISTED_PER_PARTY} more`] : []),
  ]);
}

function epochLines({ firstDay, lastDay, slots, batches }: EpochStatus, all: boolean): string[] {
  const ballots = (some: typeof batches): number => some.reduce((n, b) => n + b.ballots, 0);
  const byState = [...groupBy(batches, ({ state }) => state)]
    .map(([state, some]) => `${ballots(some)} ${STATE_WORDS[state]}`)
    .join(', ');
  return [
    `Epoch ${describeDays(firstDay, lastDay)}, ${slots} slots`,
    `  ballots accepted: ${ballots(batches)}${byState && ` (${byState})`}`,
    ...batches
      .filter(({ state }) => all || state === 'unopened')
      .map((batch) => {
        const reason =
          batch.reason ?? (batch.state === 'unopened' && 'it stayed under the minimum');
        return `  ${describeBatch(batch)}: ${STATE_WORDS[batch.state]}${reason ? `; ${reason}` : ''}`;
      }),
  ];
}

function trusteeLines({ name, seen, cutoff, audits, problems }: TrusteeStatus): string[] {
  const minute = (time: number): string =>
    new Date(time).toISOString().slice(0, 16).replace('T', ' ');
  const audited = audits.passed + audits.failed;
  return [
    `Trustee ${name}, ${seen === null ? 'never heard from' : `last heard ${minute(seen)} UTC`}`,
    ...(audited > 0 ? [`  noise audits failed: ${audits.failed} of ${audited}`] : []),
    ...(audits.excused > 0
      ? [`  noise audits unanswered, on its word that it was restored: ${audits.excused}`]
      : []),
    ...(cutoff === null ? [] : [`  restored; refuses ballots dated up to ${dateOf(cutoff)}`]),
    ...problems.map(({ time, code, detail }) => `  ${minute(time)}  ${detail} [${code}]`),
  ];
}

export async function showStatus(
  context: Context,
  { json, all = false }: { json?: boolean; all?: boolean },
): Promise<void> {
  const today = dayOf(context.now());
  const epochs = await epochStatus(context, all ? 0 : today - KEY_DAYS);
  const counts = await refusalCounts(context.store, epochs[0]?.firstDay ?? today - KEY_DAYS);
  const refused: Record<string, number> = {};
  for (const { reason, uploads } of counts) refused[reason] = (refused[reason] ?? 0) + uploads;
  const trustees = await trusteeStatus(context);
  const waiting = await awaited(context);

  const reasons = Object.entries(refused).map(([reason, uploads]) => `${uploads} ${reason}`);
  const covered = epochs.some(({ firstDay, lastDay }) => firstDay <= today && today <= lastDay);
  show(json, { epochs, refused, trustees, awaited: waiting }, [
    ...epochs.flatMap((epoch) => epochLines(epoch, all)),
    ...(covered
      ? []
      : ['No epoch covers today. One needs trustees, an approved ad and signatures.']),
    `Uploads refused: ${reasons.join(', ') || 'none'}`,
    '',
    ...trustees.flatMap(trusteeLines),
    '',
    ...awaitedLines(waiting),
  ]);
}
