// Signed documents. The body stays the exact text that was signed, so nothing is canonicalised.
import { z } from 'zod';
import { fromHex, PublicKey, Signature, toHex, toUtf8 } from './bytes.ts';
import { Refusal } from './errors.ts';
import { parseJson } from './parse.ts';

/** What this module needs of the core, which WASM and the addon both have. */
export interface SigningCore {
  sha256(bytes: Uint8Array): Uint8Array;
  signingPublicKey(secret: Uint8Array): Uint8Array;
  sign(secret: Uint8Array, purpose: string, message: Uint8Array): Uint8Array;
  verifySignature(
    key: Uint8Array,
    purpose: string,
    message: Uint8Array,
    signature: Uint8Array,
  ): boolean;
}

/** A kind of document. Its name is the signature's purpose. */
export interface DocumentKind<T> {
  name: string;
  schema: z.ZodType<T>;
}

export const Signed = z.object({
  body: z.string(),
  signatures: z.array(z.object({ key: PublicKey, signature: Signature })).max(8),
});
export type Signed = z.infer<typeof Signed>;

/** Whose signature is needed, and what to call them if it is missing. */
export interface Signer {
  name: string;
  key: string;
}

export function signBody(
  core: SigningCore,
  kind: DocumentKind<unknown>,
  body: string,
  secret: Uint8Array,
): Signed['signatures'][number] {
  return {
    key: toHex(core.signingPublicKey(secret)),
    signature: toHex(core.sign(secret, kind.name, toUtf8(body))),
  };
}

export function signDocument<T>(
  core: SigningCore,
  kind: DocumentKind<T>,
  value: T,
  secret: Uint8Array,
): Signed {
  const body = JSON.stringify(value);
  return { body, signatures: [signBody(core, kind, body, secret)] };
}

/** The document, if every one of `signers` signed it. */
export function openDocument<T>(
  core: SigningCore,
  kind: DocumentKind<T>,
  signed: Signed,
  signers: readonly Signer[],
): T {
  if (signers.length === 0) throw new Refusal('bad_signature', `nobody signed the ${kind.name}`);
  // UTF-8 turns a lone surrogate into U+FFFD, so a second text would fit the same signature.
  if (/\p{Surrogate}/u.test(signed.body)) {
    throw new Refusal('bad_signature', `the ${kind.name} is not well-formed text`);
  }
  const body = toUtf8(signed.body);
  for (const { name, key } of signers) {
    const signature = signed.signatures.find((entry) => entry.key === key)?.signature;
    if (!signature || !core.verifySignature(fromHex(key), kind.name, body, fromHex(signature))) {
      throw new Refusal('bad_signature', `the ${kind.name} lacks a valid signature by ${name}`);
    }
  }
  return parseJson(kind.schema, signed.body, `the ${kind.name}`);
}

/** The document with no check of who signed it: for a file of one's own, or to learn the signer. */
export function peekDocument<T>(kind: DocumentKind<T>, signed: Signed): T {
  return parseJson(kind.schema, signed.body, `the ${kind.name}`);
}

/** The hash of a body. It does not change as signatures are added. */
export function documentId(core: Pick<SigningCore, 'sha256'>, body: string): string {
  return toHex(core.sha256(toUtf8(body)));
}
