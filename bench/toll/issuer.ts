// What the toll suites share: a key that lasts a month, and a stopwatch for processor time.
import type { Key } from '../../protocol/toll/core.ts';
import { core } from '../../server/modules/toll/core.ts';
import { createSigner, newIssuerKey, type Signer } from '../../server/modules/toll/signer.ts';

export const START = Date.UTC(2027, 0) / 1000;

export interface Issuer {
  key: Key;
  secret: Uint8Array;
  signer: Signer;
}

export async function newIssuer(suite: string): Promise<Issuer> {
  const { secret, publicKey } = await newIssuerKey(core, suite);
  const terms = { priceClass: 'car', price: 1, notBefore: START, notAfter: START + 31 * 86_400 };
  const key = { scheme: 'basic', suite, publicKey, ...terms };
  return { key, secret, signer: createSigner(core, key, secret) };
}

/** What `work` returns, and its processor time in milliseconds. */
export async function timed<T>(work: () => T | Promise<T>): Promise<[T, number]> {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [result, (user + system) / 1000];
}
