// Takes in a trustee's parcel of answers. Each is checked alone, so a bad one names its sender and
// costs nothing else.
import * as core from '#core/node.js';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import type { Trustee } from '../../protocol/manifest.ts';
import { documentId, openDocument, peekDocument, type Signed } from '../../protocol/signed.ts';
import { splitKeys } from '../../protocol/trustee-batch.ts';
import { parcelFiles, parcelHead } from '../../protocol/trustee-parcel.ts';
import {
  ANSWERS,
  type Answer,
  type AnswerOf,
  type Answers,
  type Task,
} from '../../protocol/trustee-work.ts';
import type { Context } from '../context.ts';
import { takeKeyShare, takeSignature } from '../epochs/ceremony.ts';
import { noteSetback, type Problem, type Sender } from '../epochs/errand.ts';
import { adoptPlan, operatorKey } from '../epochs/plan.ts';
import { epochById } from '../store/manifests.ts';
import { closedBatches, isKnownRequest, withdrawRequest } from '../store/requests.ts';
import { insertSpentKeys } from '../store/spent.ts';
import { setLastOpened, trusteeRow, useTicket } from '../store/trustees.ts';
import { takeCutoff } from './cutoff.ts';
import { giveUp } from './job.ts';
import { settleAudit, skipAudit, takeNoiseBallots } from './noise.ts';
import { takeShare } from './request.ts';
import { listErrands, trusteeByKey } from './work.ts';

/** Refusals of a batch that time will not change. Any other is tried again after an hour. */
const LASTING = new Set([
  'bad_batch_size',
  'bad_noise',
  'bad_tag',
  'ballot_spent',
  'before_restore',
  'noise_spent',
  'repeated_key',
  'unknown_epoch',
]);

/**
 * Refusals of the noise alone, which a restore on either side leaves dead in stock. They spend
 * nothing, so the ballots can go into a new request. That is safe whatever happened to the old one:
 * an operator can send any request, and each trustee still opens a ballot once.
 */
const DEAD_NOISE = new Set(['bad_noise', 'noise_spent']);

export interface Intake {
  trustee: Trustee;
  /** The id that the work sent in reply quotes. */
  id: string;
  /** How many answers were asked for and right. */
  taken: number;
  problems: Problem[];
}

function replayed({ name }: Trustee): Refusal {
  return new Refusal('replayed', `these answers of ${name} were taken already, or newer ones were`);
}

/** Refuses a head that no trustee of this network signed for its current ticket. */
export async function authenticate(
  context: Context,
  head: Signed,
): Promise<{ trustee: Trustee; answers: Answers }> {
  const trustee = await trusteeByKey(context, peekDocument(ANSWERS, head).trustee);
  const answers = openDocument(core, ANSWERS, head, [trustee]);
  if (answers.operator !== operatorKey(context)) {
    throw new Refusal('forbidden', 'these answers are for another network');
  }
  const { ticket } = await trusteeRow(context.store, trustee.key);
  if (answers.ticket !== ticket) throw replayed(trustee);
  return { trustee, answers };
}

export async function takeAnswers(context: Context, parcel: Uint8Array): Promise<Intake> {
  const { store, now } = context;
  const head = parcelHead(parcel);
  const { trustee, answers } = await authenticate(context, head);
  const { ticket, cutoff } = answers;
  const sender: Sender = { trustee, files: parcelFiles(core, parcel) };
  if (!(await useTicket(store, { key: trustee.key, ticket, seen: now() }))) {
    throw replayed(trustee);
  }
  await learnSpent(context, sender, answers.opened);

  const intake: Intake = { trustee, id: documentId(core, head.body), taken: 0, problems: [] };
  const refused = await takeCutoff(context, trustee, cutoff);
  if (refused) intake.problems.push(refused);
  const errands = answers.answers.length > 0 ? await listErrands(context) : [];
  const asked = errands.flatMap((errand) =>
    errand.trustee.key === trustee.key ? errand.task : [],
  );
  for (const answer of answers.answers) {
    const { subject } = answer;
    const kind = answer.kind === 'refusal' ? answer.task : answer.kind;
    const place = asked.findIndex((task) => task.kind === kind && task.subject === subject);
    const [task] = place < 0 ? [] : asked.splice(place, 1);
    if (!task) continue;
    const problem = await take(context, sender, answer, task).catch((error) => {
      const refusal = asRefusal(error);
      if (!refusal || refusal.code === 'internal') throw error;
      return { code: refusal.code, detail: `${trustee.name} answered wrongly: ${refusal.message}` };
    });
    if (!problem) {
      intake.taken++;
      continue;
    }
    intake.problems.push(problem);
    await noteSetback(context, trustee, task, problem);
  }
  for (const task of asked) {
    const problem = task.kind === 'audit' && (await skipAudit(context, sender, task.subject));
    if (!problem) continue;
    intake.problems.push(problem);
    await noteSetback(context, trustee, task, problem);
  }
  return intake;
}

/** Returns the problem that the trustee reports, and throws one that the server finds. */
async function take(
  context: Context,
  sender: Sender,
  answer: Answer,
  task: Task,
): Promise<Problem | null> {
  if (answer.kind === 'refusal') return takeRefusal(context, sender, answer);
  if (answer.kind === 'key_share') await takeKeyShare(context, sender, answer);
  if (answer.kind === 'manifest') await takeSignature(context, sender, answer);
  if (answer.kind === 'audit') await settleAudit(context, sender, answer.subject, answer.seed);
  if (answer.kind === 'batch') await takeShare(context, sender, answer);
  if (answer.kind === 'noise' && task.kind === 'noise') {
    await takeNoiseBallots(context, sender, answer, task.wanted);
  }
  return null;
}

async function takeRefusal(
  context: Context,
  sender: Sender,
  { task, subject, code, signedPlan, ...refusal }: AnswerOf<'refusal'>,
): Promise<Problem> {
  // Another party wrote this text, and it ends up on the operator's terminal.
  const detail = `${sender.trustee.name} refused: ${refusal.detail.replace(/\p{C}/gu, ' ')}`;
  if (task === 'audit') await settleAudit(context, sender, subject, null);
  if (task === 'key_share' && signedPlan) await adoptPlan(context, signedPlan);
  if (task === 'batch' && LASTING.has(code)) {
    const batch = (await closedBatches(context.store)).find(
      ({ request }) => request?.id === subject,
    );
    const again = DEAD_NOISE.has(code) && (await withdrawRequest(context.store, subject));
    if (batch && !again) await giveUp(context, batch.id, detail);
  }
  return { code, detail };
}

async function learnSpent(
  { store }: Context,
  { trustee, files }: Sender,
  opened: Answers['opened'],
): Promise<void> {
  for (const { request, manifest, keys } of opened) {
    if (keys !== null && !(await isKnownRequest(store, request))) {
      // An epoch that a restore lost may yet be taken back, so an unknown one counts too.
      const listed = (await epochById(store, manifest))?.manifest.trustees ?? [trustee];
      if (listed.some(({ key }) => key === trustee.key)) {
        await insertSpentKeys(store, manifest, trustee.key, splitKeys(files.get(keys)));
      }
    }
    await setLastOpened(store, trustee.key, request);
  }
}
