// What pages ask of the background.
import type { Inclusion, Outcome } from '../../../client/index.ts';

export interface Commands {
  /** Consent or a setting has changed. `learnPast`: history has just been allowed. */
  sync(options: { learnPast: boolean }): Promise<void>;
  sendNow(): Promise<Outcome>;
  fetchNow(): Promise<Outcome>;
  checkBallot(sha256: string): Promise<Inclusion>;
  searched(query: string): Promise<void>;
  erase(): Promise<void>;
}

/** A call across a boundary that only plain data can cross. */
export interface Call {
  name: string;
  args: unknown[];
}
export type Reply = { value: unknown } | { error: string };

export async function toReply(work: () => unknown): Promise<Reply> {
  try {
    return { value: await work() };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

export function fromReply<T>(reply: Reply): T {
  if ('error' in reply) throw new Error(reply.error);
  return reply.value as T;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
