// Real ballots in bulk, for load and fault tests. It signs its own tokens with the operator's key,
// so that no device has to enrol.
import * as core from '#core/node.js';
import { TOKEN_NONCE_BYTES } from '../protocol/admission.ts';
import { type Bucket, encodeBucket } from '../protocol/bucket.ts';
import { concat, fromHex } from '../protocol/bytes.ts';
import { dayOf } from '../protocol/time.ts';
import { encodeUpload } from '../protocol/upload.ts';
import type { Context } from '../server/context.ts';
import { getFile } from '../server/store/files.ts';
import type { Epoch } from '../server/store/manifests.ts';

interface Pad {
  secret: Uint8Array;
  bytes: Uint8Array;
}

interface Choices {
  entries?: core.Entry[];
  day?: number;
  bucket?: Partial<Bucket>;
  token?: Uint8Array;
  /** Ballots that share a pad share their K. */
  pad?: Pad;
  /** To seal a header that does not fit the token. */
  header?: Partial<core.BallotHeader>;
}

export interface BallotPress {
  keys: Uint8Array;
  /** A new device's tokens for one day. */
  tokens(day?: number): Promise<core.DayTokens>;
  newPad(): Promise<Pad>;
  /** An upload; by default of one view of slot 0, today. */
  ballot(choices?: Choices): Promise<Uint8Array>;
}

export function viewsOf(slot: number, views = 1): core.Entry {
  return { slot, views, firstView: false, reason: 'none', click: 'none', conversion: 'none' };
}

export async function ballotPress(
  { store, keys: operator, now }: Context,
  { id, manifest }: Epoch,
): Promise<BallotPress> {
  const { rules } = manifest;
  const manifestId = fromHex(id);
  const keys = await getFile(store, manifest.keys);

  async function tokens(day = dayOf(now())): Promise<core.DayTokens> {
    const { state, request } = await core.requestDayTokens(1);
    const reply = await core.issueDayTokens(operator.token, manifestId, day, request);
    const publicKey = fromHex(manifest.tokenKey);
    const [issued] = await core.finishDayTokens(publicKey, manifestId, day, state, reply);
    return issued as core.DayTokens;
  }

  async function newPad(): Promise<Pad> {
    const secret = core.newPadSecret();
    const slices = Array.from({ length: core.ballotShape(rules).padSlices }, (_, index) =>
      core.padSlice(rules, keys, secret, index),
    );
    return { secret, bytes: concat(await Promise.all(slices)) };
  }

  async function ballot(choices: Choices = {}): Promise<Uint8Array> {
    const { entries = [viewsOf(0)], day = dayOf(now()) } = choices;
    const token = choices.token ?? (await tokens(day)).ballot;
    const pad = choices.pad ?? (await newPad());
    const bucket = encodeBucket({ edition: 0, language: null, country: null, ...choices.bucket });
    const binding = token.slice(0, TOKEN_NONCE_BYTES);
    const header = { manifestId, day, bucket, binding, ...choices.header };
    const payload = await core.sealBallot(rules, keys, pad.secret, pad.bytes, header, entries);
    return encodeUpload({ manifest: id, day, token, payload });
  }

  return { keys, tokens, newPad, ballot };
}
