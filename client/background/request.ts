// Every request that the client makes goes through here, and is logged before it leaves.
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { readReply } from '../../protocol/remote.ts';
import type { RequestPurpose, RequestRecord } from '../api/activity.ts';
import { REQUESTS } from '../store/network.ts';
import { append, update } from '../store/record.ts';
import type { Run } from './run.ts';

const MAX_LOGGED = 300;
const TIMEOUT_MS = 240_000;

/**
 * In any other mode Firefox adds an `Origin` that is unique to the install. With a cache, a server
 * could name the device by an ETag. The browser's own language list would help to tell it apart.
 */
export const ANONYMOUS = {
  mode: 'no-cors',
  credentials: 'omit',
  referrerPolicy: 'no-referrer',
  cache: 'no-store',
  headers: { 'accept-language': '*' },
} as const;

/** The reply's bytes, of which there may be at most `limit`. It throws only refusals of its own. */
export async function request(
  run: Run,
  purpose: RequestPurpose,
  path: string,
  limit: number,
  body?: Uint8Array,
): Promise<Uint8Array> {
  const entry: RequestRecord = {
    at: run.now(),
    purpose,
    method: body ? 'POST' : 'GET',
    url: new URL(path, run.pins.server).href,
    sent: body?.length ?? 0,
    received: 0,
    outcome: 'started',
  };
  // This write fails without consent, so nothing is sent without it.
  await run.write((writer) => append(writer, REQUESTS, [entry], MAX_LOGGED));

  const reply = await exchange(run, entry, limit, body).catch(
    (error) => asRefusal(error) ?? new Refusal('unreachable', 'the server could not be reached'),
  );
  const end =
    reply instanceof Refusal ? { outcome: reply.code } : { outcome: 'ok', received: reply.length };
  await run.write((writer) =>
    update(writer, REQUESTS, (log) => [...log.slice(0, -1), { ...entry, ...end }]),
  );
  if (reply instanceof Refusal) throw reply;
  return reply;
}

async function exchange(
  { fetch }: Run,
  { url, method }: RequestRecord,
  limit: number,
  body: Uint8Array | undefined,
): Promise<Uint8Array> {
  const response = await fetch(url, {
    ...ANONYMOUS,
    method,
    body: (body as Uint8Array<ArrayBuffer> | undefined) ?? null,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.type === 'opaque') {
    throw new Refusal('unreachable', "the extension lacks permission to read the server's replies");
  }
  if (response.redirected) throw new Refusal('unreachable', 'the server redirected the request');
  return readReply(response, limit);
}
