// The operator's issuing keys: one for each month and price class.
import { z } from 'zod';
import { base64, fromBase64, toHex } from '../bytes.ts';
import type { DirectoryKind, KeyDirectory, ListedKey } from '../key-directory.ts';
import type { Key, TollCore } from './core.ts';
import { MAX_TOKENS, Month, monthName, monthStart, Name, Scheme, Suite } from './terms.ts';

const MAX_PRICE = 0xffff_ffff;

export const KeyTerms = z.object({
  scheme: Scheme,
  suite: Suite,
  publicKey: base64(1024),
  month: Month,
  priceClass: Name,
  /** Millionths of the currency, for one token. */
  price: z.int().min(0).max(MAX_PRICE),
  /** How many tokens are sold at a time. */
  pack: z.int().min(1).max(MAX_TOKENS),
});
export type KeyTerms = z.infer<typeof KeyTerms>;

export type TollDirectory = KeyDirectory<KeyTerms>;
export type TollKey = ListedKey<KeyTerms>;

const coreKeys = new WeakMap<KeyTerms, Key>();

/** The same object each time, so that the core decodes the public key once. */
export function coreKey(terms: KeyTerms): Key {
  const key = coreKeys.get(terms) ?? {
    ...terms,
    publicKey: fromBase64(terms.publicKey),
    notBefore: monthStart(terms.month),
    notAfter: monthStart(terms.month + 1),
  };
  coreKeys.set(terms, key);
  return key;
}

export function tollDirectory(core: TollCore): DirectoryKind<KeyTerms> {
  return {
    module: 'toll',
    terms: KeyTerms,
    kidOf: (terms) => toHex(core.keyId(coreKey(terms))),
    slotOf: ({ month, priceClass }) => `${priceClass} in ${monthName(month)}`,
  };
}

export function liveKey(
  directory: TollDirectory,
  month: number,
  priceClass: string,
): TollKey | undefined {
  return [...directory.keys.values()].find(
    ({ terms, revoked }) => !revoked && terms.month === month && terms.priceClass === priceClass,
  );
}

/** The key that a frame names, if its bytes name a listed one. */
export function keyOfFrame(
  core: TollCore,
  directory: TollDirectory,
  frame: Uint8Array,
): TollKey | undefined {
  try {
    return directory.keys.get(toHex(core.frameKeyId(frame)));
  } catch {
    return undefined;
  }
}
