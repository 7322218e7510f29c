// The way in for ballots and PIR requests. The token is in the first 133 bytes, so nobody without
// one gets the server to hold or even read a payload.
import type { IncomingMessage } from 'node:http';
import * as core from '#core/node.js';
import { readInto } from '../../host/body.ts';
import { TOKEN_NONCE_BYTES } from '../../protocol/admission.ts';
import { fromHex, toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { DAY_MS, dateOf, dayOf } from '../../protocol/time.ts';
import { decodeUpload, UPLOAD_HEADER_BYTES } from '../../protocol/upload.ts';
import type { Context } from '../context.ts';
import type { Epoch } from '../store/manifests.ts';
import type { TokenId } from '../store/tokens.ts';
import { acceptingEpoch } from './epochs.ts';

/** The start of an upload whose token is good. */
export interface Admitted extends TokenId {
  epoch: Epoch;
  header: Uint8Array;
  /** The payload's length, if the sender stated it. */
  statedBytes: number | null;
}

export async function admit(
  { store, keys, config, now }: Context,
  request: IncomingMessage,
  purpose: 'ballot' | 'fetch',
): Promise<Admitted> {
  const header = new Uint8Array(UPLOAD_HEADER_BYTES);
  const length = await readInto(request, header, config.ingest.patienceMs);
  const { manifest, day, token } = decodeUpload(header.subarray(0, length));
  const time = now();
  const epoch = await acceptingEpoch(store, manifest, dayOf(time));
  const inEpoch = day >= epoch.manifest.firstDay && day <= epoch.manifest.lastDay;
  if (!inEpoch || !core.checkDayToken(keys.token, fromHex(manifest), day, purpose, token)) {
    throw new Refusal('bad_token', `this is no ${purpose} token for that manifest and day`);
  }
  if (day > dayOf(time)) {
    const wait = Math.ceil((day * DAY_MS - time) / 1000);
    throw new Refusal('too_early', `${dateOf(day)} has not begun in UTC`, wait);
  }
  const stated = request.headers['content-length'];
  const statedBytes = stated === undefined ? null : Number(stated) - UPLOAD_HEADER_BYTES;
  return { manifest, day, nonce: token.slice(0, TOKEN_NONCE_BYTES), epoch, header, statedBytes };
}

/** The whole upload. A payload over `maxBytes` comes back cut, one byte past that. */
export async function readUpload(
  { config }: Context,
  request: IncomingMessage,
  { header, statedBytes }: Admitted,
  maxBytes: number,
): Promise<Uint8Array> {
  const room = Math.min(statedBytes ?? Number.POSITIVE_INFINITY, maxBytes + 1);
  const upload = Buffer.allocUnsafeSlow(header.length + room);
  upload.set(header);
  const length = await readInto(request, upload.subarray(header.length), config.ingest.patienceMs);
  return upload.subarray(0, header.length + length);
}

/** Bounds the uploads that a route holds at once. */
export class Room {
  /** Small uploads cost more in sockets and objects than in bytes. */
  static readonly #LEAST_BYTES = 32 * 1024;
  readonly #limit: number;
  #used = 0;
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(limitBytes: number) {
    this.#limit = limitBytes;
  }

  get usedBytes(): number {
    return this.#used;
  }

  refuseIfFull(): void {
    if (this.#used < this.#limit) return;
    // Spread out, so that those turned away together do not come back together.
    const retryAfter = 2 + Math.floor(Math.random() * 8);
    throw new Refusal('busy', 'the server has more uploads than it can take now', retryAfter);
  }

  /**
   * Runs `work` with `bytes` set aside. Uploads that share a token take turns, so one token can
   * neither fill the room nor be in two of this process's groups at once.
   */
  async hold<T>({ day, nonce }: TokenId, bytes: number, work: () => Promise<T>): Promise<T> {
    const token = `${day}/${toHex(nonce)}`;
    const held = Math.max(bytes, Room.#LEAST_BYTES);
    const run = async (): Promise<T> => {
      this.refuseIfFull();
      this.#used += held;
      try {
        return await work();
      } finally {
        this.#used -= held;
      }
    };
    const turn = this.#turns.get(token)?.then(run, run) ?? run();
    this.#turns.set(token, turn);
    try {
      return await turn;
    } finally {
      if (this.#turns.get(token) === turn) this.#turns.delete(token);
    }
  }
}
