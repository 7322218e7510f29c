// Makes issuer keys and answers token requests, in any suite. RSA's private operation is Node's,
// which is faster than Rust's libraries and hardened against timing attacks; the core does the rest.
import {
  constants,
  createPrivateKey,
  generateKeyPair,
  type KeyObject,
  privateDecrypt,
} from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { IssuerKey, Key, TollCore } from '../../../protocol/toll/core.ts';

export interface Issued {
  reply: Uint8Array;
  count: number;
  /** The tokens' ids in `spot`. The other schemes give none. */
  ids: Uint8Array[];
}

export interface Signer {
  sign(account: string, request: Uint8Array): Promise<Issued>;
}

const RSA_BITS = new Map([
  ['rsa2048', 2048],
  ['rsa3072', 3072],
]);

/** A live check waits at most about this long behind RSA signatures. */
const TURN_MS = 5;

/** An RSA secret is in PKCS #8, and its public key is the modulus. */
export async function newIssuerKey(core: TollCore, suite: string): Promise<IssuerKey> {
  const modulusLength = RSA_BITS.get(suite);
  if (!modulusLength) return core.newCurveKey(suite);
  const pair = await promisify(generateKeyPair)('rsa', { modulusLength, publicExponent: 65_537 });
  const { n = '' } = pair.publicKey.export({ format: 'jwk' });
  return {
    secret: pair.privateKey.export({ format: 'der', type: 'pkcs8' }),
    publicKey: Buffer.from(n, 'base64url'),
  };
}

export function createSigner(core: TollCore, key: Key, secret: Uint8Array): Signer {
  if (!RSA_BITS.has(key.suite)) {
    return {
      async sign(account, request) {
        const count = core.requestCount(key, request);
        return { ...core.signRequest(key, secret, account, request), count };
      },
    };
  }
  const der = Buffer.from(secret.buffer, secret.byteOffset, secret.length);
  const privateKey = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  return {
    async sign(account, request) {
      const { inputs, ids } = core.rsaRequest(key, account, request);
      const reply = core.rsaReply(key, inputs, await roots(privateKey, inputs));
      return { reply, count: inputs.length, ids };
    },
  };
}

async function roots(key: KeyObject, inputs: Uint8Array[]): Promise<Uint8Array[]> {
  const signatures: Uint8Array[] = [];
  let turnEnds = performance.now() + TURN_MS;
  for (const input of inputs) {
    signatures.push(privateDecrypt({ key, padding: constants.RSA_NO_PADDING }, input));
    if (performance.now() < turnEnds) continue;
    await setImmediate();
    turnEnds = performance.now() + TURN_MS;
  }
  return signatures;
}
