// Bounds the uploads that a route holds at once, in a way that a few tokens cannot fill.
import type { IncomingMessage } from 'node:http';
import { LRUCache } from 'lru-cache';
import { readInto } from '../../host/body.ts';
import { toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { HOUR_MS } from '../../protocol/time.ts';
import { UPLOAD_HEADER_BYTES } from '../../protocol/upload.ts';
import type { Config } from '../config.ts';
import type { Admitted } from './uploads.ts';

/** What an upload costs in sockets and objects before any of its payload has come. */
const LEAST_BYTES = 32 * 1024;
/** A token may stall this often in an hour. Then it waits the hour out. */
const MAX_STALLS = 3;
/** An upload that ends, but takes this many times the patience, counts as a stall too. */
const PATIENCES_PER_STALL = 3;

function busy(): Refusal {
  // Spread out, so that those turned away together do not come back together.
  const retryAfter = 2 + Math.floor(Math.random() * 8);
  return new Refusal('busy', 'the server has more uploads than it can take now', retryAfter);
}

function checkLength(found: number, expected: number): void {
  if (found === expected) return;
  const size = found < expected ? 'short' : 'long';
  throw new Refusal('bad_length', `the payload is too ${size}; it must have ${expected} bytes`);
}

export class Room {
  readonly #settings: Config['ingest'];
  #used = 0;
  /** For each token, the upload in hand and at most one that waits for it. */
  readonly #turns = new Map<string, Set<Promise<unknown>>>();
  readonly #stalls = new LRUCache<string, number>({
    max: 100_000,
    ttl: HOUR_MS,
    noUpdateTTL: true,
  });

  constructor(settings: Config['ingest']) {
    this.#settings = settings;
  }

  get usedBytes(): number {
    return this.#used;
  }

  refuseIfFull(): void {
    if (this.#used >= this.#settings.queueBytes) throw busy();
  }

  /**
   * Reads the rest of an upload whose payload must have `payloadBytes`, and holds it while `work`
   * runs. Uploads that share a token take turns, so a token is never in two groups at once.
   */
  async receive<T>(
    request: IncomingMessage,
    admitted: Admitted,
    payloadBytes: number,
    work: (upload: Uint8Array) => Promise<T>,
  ): Promise<T> {
    checkLength(admitted.statedBytes ?? payloadBytes, payloadBytes);
    const token = `${admitted.day}/${toHex(admitted.nonce)}`;
    const turns = this.#turns.get(token) ?? new Set();
    if (turns.size > 1) throw busy();

    const run = (): Promise<T> => this.#hold(request, token, admitted.start, payloadBytes, work);
    const [before] = turns;
    const turn = before?.then(run, run) ?? run();
    this.#turns.set(token, turns.add(turn));
    try {
      return await turn;
    } finally {
      turns.delete(turn);
      if (turns.size === 0) this.#turns.delete(token);
    }
  }

  async #hold<T>(
    request: IncomingMessage,
    token: string,
    start: Uint8Array,
    payloadBytes: number,
    work: (upload: Uint8Array) => Promise<T>,
  ): Promise<T> {
    this.refuseIfFull();
    if ((this.#stalls.get(token) ?? 0) >= MAX_STALLS) {
      const wait = Math.ceil(this.#stalls.getRemainingTTL(token) / 1000);
      throw new Refusal('rate_limited', 'uploads with this token have stalled too often', wait);
    }
    let held = 0;
    const charge = (arrived: number): void => {
      const more = Math.max(arrived, LEAST_BYTES) - held;
      // Uploads that were let in may overshoot. A lone one may always finish.
      if (this.#used - held >= 2 * this.#settings.queueBytes) throw busy();
      this.#used += more;
      held += more;
    };
    try {
      charge(0);
      // Its pages take memory only as they are filled. One spare byte finds the end.
      const upload = Buffer.allocUnsafeSlow(UPLOAD_HEADER_BYTES + payloadBytes + 1);
      upload.set(start);
      const read = await this.#read(request, token, upload.subarray(start.length), charge);
      checkLength(start.length + read - UPLOAD_HEADER_BYTES, payloadBytes);
      return await work(upload.subarray(0, -1));
    } finally {
      this.#used -= held;
    }
  }

  /** A stall spends no token, so it is counted here. Else one token could hold its place for ever. */
  async #read(
    request: IncomingMessage,
    token: string,
    into: Uint8Array,
    charge: (arrived: number) => void,
  ): Promise<number> {
    const { patienceMs } = this.#settings;
    const started = performance.now();
    let stalls = 0;
    try {
      return await readInto(request, into, patienceMs, charge);
    } catch (error) {
      if (error instanceof Refusal && error.code === 'too_slow') stalls = 1;
      throw error;
    } finally {
      stalls ||= (performance.now() - started) / (PATIENCES_PER_STALL * patienceMs);
      // Quick uploads, which are nearly all, leave no entry.
      if (stalls > 0.01) this.#stalls.set(token, (this.#stalls.get(token) ?? 0) + stalls);
    }
  }
}
