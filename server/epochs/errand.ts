// What epochs and tallies hand to the exchange with the trustees, and get back from it.
import * as core from '#core/node.js';
import { asRefusal, type ErrorCode, Refusal } from '../../protocol/errors.ts';
import type { Trustee } from '../../protocol/manifest.ts';
import { type DocumentKind, openDocument } from '../../protocol/signed.ts';
import { dateOf, HOUR_MS } from '../../protocol/time.ts';
import type { Files } from '../../protocol/trustee-parcel.ts';
import type { Task } from '../../protocol/trustee-work.ts';
import type { Context } from '../context.ts';
import { putSetback, type Setback } from '../store/trustees.ts';

/** A task that one trustee has yet to do. */
export interface Errand {
  trustee: Trustee;
  task: Task;
  /** Published files that travel with it. */
  files: string[];
  /** What is awaited, in words. Null if the task only lets the trustee correct the server. */
  what: string | null;
}

/** Where an answer came from. */
export interface Sender {
  trustee: Trustee;
  files: Files;
}

export type Problem = Pick<Setback, 'code' | 'detail'>;

/** Puts a problem in the log and in `epoch status`. */
export async function noteSetback(
  { store, log, now }: Context,
  trustee: Trustee,
  { kind, subject }: Pick<Setback, 'kind' | 'subject'>,
  problem: Problem,
): Promise<void> {
  log.warn({ trustee: trustee.name, task: kind, code: problem.code }, problem.detail);
  const times = { time: now(), retry_at: now() + HOUR_MS };
  await putSetback(store, { trustee: trustee.key, kind, subject, ...problem, ...times });
}

export function describeDays(firstDay: number, lastDay: number): string {
  return firstDay === lastDay ? dateOf(firstDay) : `${dateOf(firstDay)} to ${dateOf(lastDay)}`;
}

/** Whatever the core finds wrong with a trustee's answer gets one code. */
export async function blame(check: Promise<unknown>, code: ErrorCode, what: string): Promise<void> {
  try {
    await check;
  } catch (error) {
    const refusal = asRefusal(error);
    if (!refusal || refusal.code === 'internal') throw error;
    throw new Refusal(code, `${what} (${refusal.message})`);
  }
}

export function checkSignature(
  kind: DocumentKind<unknown>,
  body: string,
  trustee: Trustee,
  signature: string,
): void {
  openDocument(core, kind, { body, signatures: [{ key: trustee.key, signature }] }, [trustee]);
}
