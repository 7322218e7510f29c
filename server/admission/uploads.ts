// The way in for ballots and PIR requests. The token is in the first 133 bytes, so nobody without
// one gets the server to hold or even read a payload.
import type { IncomingMessage } from 'node:http';
import * as core from '#core/node.js';
import { readInto } from '../../host/body.ts';
import { TOKEN_NONCE_BYTES } from '../../protocol/admission.ts';
import { fromHex } from '../../protocol/bytes.ts';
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
  /** What has been read of the upload. */
  start: Uint8Array;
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
  return {
    manifest,
    day,
    nonce: token.slice(0, TOKEN_NONCE_BYTES),
    epoch,
    start: header,
    statedBytes,
  };
}
