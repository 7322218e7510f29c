// The trustee's only use of the network: outbound requests to the server that it joined.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '../host/log.ts';
import { asRefusal, Refusal, readRefusal } from '../protocol/errors.ts';
import { parseJson } from '../protocol/parse.ts';
import { MAX_PARCEL_BYTES } from '../protocol/trustee-parcel.ts';
import { type Answer, Ticket, TRUSTEE_ROUTES } from '../protocol/trustee-work.ts';
import { answerWork, sealAnswers } from './answer.ts';
import { membershipOf } from './folder.ts';
import type { Session } from './session.ts';

const REQUEST_TIMEOUT_MS = 15 * 60_000;

/** Reads no more of a reply than `maxBytes`, and follows no redirect. */
export async function call(url: URL, maxBytes: number, init: RequestInit = {}): Promise<Buffer> {
  const abort = new AbortController();
  const stop = (): void => abort.abort();
  const timer = setTimeout(stop, REQUEST_TIMEOUT_MS);
  init.signal?.addEventListener('abort', stop);
  try {
    const response = await fetch(url, { ...init, redirect: 'error', signal: abort.signal });
    const chunks: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of response.body ?? []) {
      length += chunk.length;
      if (length > maxBytes) throw new Refusal('too_large', `the reply is over ${maxBytes} bytes`);
      chunks.push(chunk);
    }
    const body = Buffer.concat(chunks, length);
    if (!response.ok) throw await readRefusal(new Response(body, response));
    return body;
  } catch (error) {
    throw asRefusal(error) ?? new Refusal('unreachable', `cannot reach ${url.origin}`);
  } finally {
    clearTimeout(timer);
    init.signal?.removeEventListener('abort', stop);
  }
}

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
  const server = serverOf(session);
  await tidy();
  const ticketUrl = new URL(`${TRUSTEE_ROUTES.tickets}/${session.self.key}`, server);
  const { ticket } = parseJson(Ticket, await call(ticketUrl, 4096, { signal }), 'the ticket');
  let reply = sealAnswers(session, ticket);
  for (let said = ''; !signal?.aborted; ) {
    const init = { method: 'POST', body: reply.parcel, signal };
    const work = await call(new URL(TRUSTEE_ROUTES.exchange, server), MAX_PARCEL_BYTES, init);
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
    await sleep(pollMs, undefined, { signal }).catch(() => {});
  }
}
