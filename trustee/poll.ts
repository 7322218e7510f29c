// The trustee's only use of the network: outbound requests to the server that it joined.
import type { Logger } from '../host/log.ts';
import { pause } from '../host/process.ts';
import { asRefusal, Refusal } from '../protocol/errors.ts';
import { remote } from '../protocol/remote.ts';
import { MAX_PARCEL_BYTES } from '../protocol/trustee-parcel.ts';
import { type Answer, Ticket, TRUSTEE_ROUTES } from '../protocol/trustee-work.ts';
import { answerWork, sealAnswers } from './answer.ts';
import { membershipOf } from './folder.ts';
import type { Session } from './session.ts';

const REQUEST_TIMEOUT_MS = 15 * 60_000;

export interface PollOptions {
  /** Called before each poll, even if the server is down, and before any answer leaves. */
  tidy(): Promise<void>;
  report(answer: Answer): void;
  signal?: AbortSignal;
}

function serverOf({ store }: Session): string {
  const { server } = membershipOf(store);
  if (server) return server;
  throw new Refusal('bad_config', 'this trustee joined from a file; use `trustee answer`');
}

/** Exchanges parcels until there is nothing left to say. */
export async function pollOnce(
  session: Session,
  { tidy, report, signal }: PollOptions,
): Promise<void> {
  const server = remote(fetch, serverOf(session), { timeoutMs: REQUEST_TIMEOUT_MS, signal });
  await tidy();
  const ticketPath = `${TRUSTEE_ROUTES.tickets}/${session.self.key}`;
  const { ticket } = await server.get(ticketPath, Ticket, 4096);
  let reply = sealAnswers(session, ticket);
  for (let said = ''; !signal?.aborted; ) {
    const work = await server.bytes(TRUSTEE_ROUTES.exchange, MAX_PARCEL_BYTES, reply.parcel);
    reply = await answerWork(session, work, reply.id);
    const { answers, opened } = reply;
    const saying = JSON.stringify([answers, opened]);
    // A server that asks again for what it has just been given must wait for the next poll.
    if (answers.length + opened.length === 0 || saying === said) return;
    said = saying;
    await tidy();
    answers.forEach(report);
  }
}

/** Outlasts a server that is down or misbehaves. */
export async function pollUntilStopped(
  session: Session,
  options: PollOptions & { signal: AbortSignal },
  pollMs: number,
  log: Logger,
): Promise<void> {
  const { signal } = options;
  log.info({ server: serverOf(session) }, 'polling');
  let trouble: string | null = null;
  while (!signal.aborted) {
    try {
      await pollOnce(session, options);
      if (trouble) log.info('the server answers again');
      trouble = null;
    } catch (error) {
      const refusal = asRefusal(error);
      if (!refusal) throw error;
      if (refusal.message !== trouble && !signal.aborted) {
        log.warn({ code: refusal.code }, refusal.message);
      }
      trouble = refusal.message;
    }
    await pause(pollMs, signal);
  }
}
