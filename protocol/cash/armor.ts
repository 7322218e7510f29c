// Bills and payments as one line of text, which fits a file, a message and a QR code alike.
import { z } from 'zod';
import { fromBase64, toBase64 } from '../bytes.ts';
import { Refusal } from '../errors.ts';

type Kind = 'bill' | 'payment';

/** The largest payment takes 22,137 characters. The rest is room for line breaks. */
export const MAX_TEXT_LENGTH = 32_768;

export function armor(kind: Kind, bytes: Uint8Array): string {
  return `blindtab-${kind}:${toBase64(bytes)}`;
}

/** It ignores white space, which mail and chat programs add. */
export function unarmor(kind: Kind, text: string): Uint8Array {
  if (text.length > MAX_TEXT_LENGTH) {
    throw new Refusal('too_large', `a ${kind} has at most ${MAX_TEXT_LENGTH} characters`);
  }
  const [, found, body = ''] = /^blindtab-(bill|payment):(.*)$/.exec(text.replace(/\s/g, '')) ?? [];
  if (found !== kind) {
    const cause = found ? `it is a ${found}` : `it does not start with "blindtab-${kind}:"`;
    throw new Refusal('bad_encoding', `this is not a ${kind}: ${cause}`);
  }
  const bytes = z.base64().safeParse(body).success ? fromBase64(body) : null;
  if (bytes && toBase64(bytes) === body) return bytes;
  throw new Refusal('bad_encoding', `the ${kind} is damaged or cut short; copy all of it again`);
}
