// From a parcel of work to a parcel of answers, however the two travel.
import { randomBytes } from 'node:crypto';
import * as core from '#core/node.js';
import { concat, toHex } from '../protocol/bytes.ts';
import { asRefusal, Refusal } from '../protocol/errors.ts';
import { documentId, openDocument, signDocument } from '../protocol/signed.ts';
import { encodeParcel, Files, parcelFiles, parcelHead } from '../protocol/trustee-parcel.ts';
import {
  ANSWERS,
  type Answer,
  type Answers,
  type Task,
  WORK,
  type Work,
} from '../protocol/trustee-work.ts';
import { openBatch } from './batch.ts';
import { Overlap, shareKeys, signManifest } from './epochs.ts';
import { membershipOf } from './folder.ts';
import { record } from './log.ts';
import { revealNoise, supplyNoise } from './noise.ts';
import { cutoffOf, type Session, signingKey } from './session.ts';

export interface Reply extends Pick<Answers, 'opened' | 'answers'> {
  /** The id that work sent in return must quote. */
  id: string;
  parcel: Uint8Array;
}

/** `replyTo` is the id of the answers just sent, or null for a file. */
export async function answerWork(
  session: Session,
  parcel: Uint8Array,
  replyTo: string | null,
): Promise<Reply> {
  const { store, self } = session;
  const { charter } = membershipOf(store);
  const operator = { name: `the operator of ${charter.name}`, key: charter.operatorKey };
  const work = openDocument(core, WORK, parcelHead(parcel), [operator]);
  if (work.trustee !== self.key) throw new Refusal('forbidden', 'this work is for another trustee');
  if (work.replyTo !== replyTo) throw new Refusal('replayed', 'this work replies to other answers');

  const [incoming, outgoing] = [parcelFiles(core, parcel), new Files(core)];
  const answers: Answer[] = [];
  for (const task of work.tasks) {
    if (outgoing.full) break;
    const answer = await perform(session, task, incoming, outgoing).catch((error) =>
      refuse(session, task, error),
    );
    if (answer) answers.push(answer);
  }
  const opened = reportOpenings(session, work, outgoing);
  return sealAnswers(session, work.ticket, { opened, answers }, outgoing);
}

async function perform(
  session: Session,
  task: Task,
  incoming: Files,
  outgoing: Files,
): Promise<Answer | null> {
  switch (task.kind) {
    case 'key_share':
      return shareKeys(session, task, outgoing);
    case 'manifest':
      return signManifest(session, task, incoming);
    case 'noise':
      return supplyNoise(session, task, outgoing);
    case 'audit':
      return revealNoise(session, task);
    case 'batch':
      return openBatch(session, task, incoming, outgoing);
  }
}

function refuse(session: Session, { kind, subject }: Task, error: unknown): Answer {
  const refusal = asRefusal(error);
  if (!refusal) throw error;
  const [code, detail] = [refusal.code, refusal.message.slice(0, 500)];
  record(session, { event: 'refused', subject, code, detail });
  const signedPlan = error instanceof Overlap ? JSON.parse(error.signedPlan) : undefined;
  return { kind: 'refusal', subject, task: kind, code, detail, signedPlan };
}

/** Lets a server that has lost part of its past learn which ballots can no longer be opened. */
function reportOpenings({ store }: Session, work: Work, outgoing: Files): Answers['opened'] {
  const known = work.lastOpened === null ? undefined : store.opening(work.lastOpened);
  const opened: Answers['opened'] = [];
  for (const { number, request, manifest } of store.openingsAfter(known?.number ?? 0, 256)) {
    const asked = work.tasks.some(({ kind, subject }) => kind === 'batch' && subject === request);
    if (!asked && outgoing.full) break;
    const keys = asked ? null : outgoing.add(concat(store.spentKeys(number)));
    opened.push({ request, manifest, keys });
  }
  return opened;
}

/** With no contents, the parcel just asks for work. */
export function sealAnswers(
  session: Session,
  ticket: string,
  contents: Pick<Answers, 'opened' | 'answers'> = { opened: [], answers: [] },
  files = new Files(core),
): Reply {
  const { store, self } = session;
  const answers: Answers = {
    version: 1,
    trustee: self.key,
    operator: membershipOf(store).charter.operatorKey,
    ticket,
    nonce: toHex(randomBytes(16)),
    cutoff: cutoffOf(store),
    ...contents,
  };
  const head = signDocument(core, ANSWERS, answers, signingKey(session));
  return { ...contents, id: documentId(core, head.body), parcel: encodeParcel(head, files) };
}
