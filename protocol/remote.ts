// Calling a service: bounded in time and size, and failing only with refusals.
import type { z } from 'zod';
import { concat } from './bytes.ts';
import { asRefusal, Refusal, readRefusal } from './errors.ts';
import { encodeJson, parseJson } from './parse.ts';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

const TIMEOUT_MS = 30_000;
const MAX_REPLY_BYTES = 2 ** 20;
const MAX_PROBLEM_BYTES = 8192;
/** Someone is waiting, so a longer `Retry-After` is reported at once. */
const MAX_RETRY_AFTER_MS = 5000;

/** The body of a good reply. It counts what arrives, not what the headers promise. */
export async function readReply(response: Response, maxBytes: number): Promise<Uint8Array> {
  const limit = response.ok ? maxBytes : MAX_PROBLEM_BYTES;
  const reader = response.body?.getReader();
  const chunks: Uint8Array[] = [];
  for (let length = 0; reader; ) {
    const { done, value } = await reader.read();
    if (done) break;
    length += value.length;
    if (length > limit) {
      await reader.cancel();
      if (!response.ok) break;
      throw new Refusal('bad_reply', `the server's reply is over its limit of ${limit} bytes`);
    }
    chunks.push(value);
  }
  const body = concat(chunks) as Uint8Array<ArrayBuffer>;
  if (response.ok) return body;
  const { status, headers } = response;
  throw await readRefusal(new Response(body.length > 0 ? body : null, { status, headers }));
}

export interface RemoteOptions {
  /** A bearer credential. */
  token?: string;
  timeoutMs?: number;
  /** Calls in hand fail as soon as it fires. */
  signal?: AbortSignal | undefined;
}

/** A reply may have 1 MiB, unless `maxBytes` says otherwise. */
export interface Remote {
  url: string;
  get<T>(path: string, reply: z.ZodType<T>, maxBytes?: number): Promise<T>;
  post<T>(path: string, body: unknown, reply: z.ZodType<T>, maxBytes?: number): Promise<T>;
  /** A POST if there is a body, else a GET. */
  bytes(path: string, maxBytes: number, body?: Uint8Array): Promise<Uint8Array>;
}

/** It sends no cookie and no referrer, uses no cache, and follows no redirect. */
export function remote(fetch: Fetch, url: string, options: RemoteOptions = {}): Remote {
  const { token, timeoutMs = TIMEOUT_MS, signal } = options;
  if (!URL.canParse(url) || !/^https?:/i.test(url)) {
    throw new Refusal('bad_request', `"${url}" is not an http:// or https:// address`);
  }

  async function bytes(path: string, maxBytes: number, body?: Uint8Array): Promise<Uint8Array> {
    const attempt = new AbortController();
    const stop = (): void => attempt.abort();
    const timer = setTimeout(stop, timeoutMs);
    signal?.addEventListener('abort', stop);
    const init = {
      method: body ? 'POST' : 'GET',
      body: (body as Uint8Array<ArrayBuffer> | undefined) ?? null,
      headers: new Headers(token ? { authorization: `Bearer ${token}` } : {}),
      credentials: 'omit',
      referrerPolicy: 'no-referrer',
      cache: 'no-store',
      redirect: 'error',
      signal: attempt.signal,
    } as const;
    try {
      signal?.throwIfAborted();
      return await readReply(await fetch(new URL(path, url).href, init), maxBytes);
    } catch (error) {
      throw asRefusal(error) ?? new Refusal('unreachable', `cannot reach ${new URL(url).origin}`);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', stop);
    }
  }

  const read = <T>(reply: z.ZodType<T>, body: Uint8Array): T =>
    parseJson(reply, body, "the server's reply", 'bad_reply');
  return {
    url,
    bytes,
    get: async (path, reply, maxBytes = MAX_REPLY_BYTES) =>
      read(reply, await bytes(path, maxBytes)),
    post: async (path, body, reply, maxBytes = MAX_REPLY_BYTES) =>
      read(reply, await bytes(path, maxBytes, encodeJson(body))),
  };
}

/** Whether the outcome is unknown or the server asked for patience, so the same request may be resent. */
export function isPassing(error: unknown): boolean {
  const passing = ['unreachable', 'internal', 'busy', 'not_ready', 'rate_limited', 'too_slow'];
  return passing.includes(asRefusal(error)?.code ?? '');
}

/** Tries again after a passing failure, waiting twice as long each time, or as the server asks. */
export async function retry<T>(send: () => Promise<T>, tries = 4, firstWaitMs = 100): Promise<T> {
  try {
    return await send();
  } catch (error) {
    const askedMs = 1000 * (asRefusal(error)?.retryAfter ?? 0);
    if (tries <= 1 || !isPassing(error) || askedMs > MAX_RETRY_AFTER_MS) throw error;
    await new Promise((resolve) => setTimeout(resolve, Math.max(firstWaitMs, askedMs)));
    return retry(send, tries - 1, 2 * firstWaitMs);
  }
}
