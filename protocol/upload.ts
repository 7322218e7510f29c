// The body of a ballot or a PIR request. Extensions cannot set headers, so the token travels here.
// Bytes: version 1, manifest id, day as u32le, token, payload.
import { z } from 'zod';
import { TOKEN_BYTES } from './admission.ts';
import { concat, fromHex, Hash, hex, toHex } from './bytes.ts';
import { Refusal } from './errors.ts';
import type { DocumentKind } from './signed.ts';
import { Day } from './time.ts';

const DAY_AT = 33;
const TOKEN_AT = DAY_AT + 4;
export const UPLOAD_HEADER_BYTES = TOKEN_AT + TOKEN_BYTES;

export interface Upload {
  manifest: string;
  day: number;
  token: Uint8Array;
  payload: Uint8Array;
}

export function encodeUpload({ manifest, day, token, payload }: Upload): Uint8Array {
  const bytes = concat([Uint8Array.of(1), fromHex(manifest), new Uint8Array(4), token, payload]);
  new DataView(bytes.buffer).setUint32(DAY_AT, day, true);
  return bytes;
}

export function decodeUpload(bytes: Uint8Array): Upload {
  if (bytes.length < UPLOAD_HEADER_BYTES) {
    throw new Refusal(
      'bad_length',
      `the upload has ${bytes.length} bytes; its header alone needs ${UPLOAD_HEADER_BYTES}`,
    );
  }
  if (bytes[0] !== 1) {
    throw new Refusal(
      'unknown_version',
      `this release cannot read version ${bytes[0]} of an upload`,
    );
  }
  return {
    manifest: toHex(bytes.subarray(1, DAY_AT)),
    day: new DataView(bytes.buffer, bytes.byteOffset).getUint32(DAY_AT, true),
    token: bytes.subarray(TOKEN_AT, UPLOAD_HEADER_BYTES),
    payload: bytes.subarray(UPLOAD_HEADER_BYTES),
  };
}

/** The operator's word that a ballot is durably in a sum. */
export const Receipt = z.object({
  version: z.literal(1),
  manifest: Hash,
  day: Day,
  bucket: z.int(),
  /** The ballot's K, by which the trustees' lists name it. */
  key: hex(32),
  /** SHA-256 of the whole upload. */
  upload: Hash,
});
export type Receipt = z.infer<typeof Receipt>;
export const RECEIPT: DocumentKind<Receipt> = { name: 'receipt', schema: Receipt };
