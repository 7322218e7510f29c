import { constants, createHash, createPrivateKey, randomBytes, verify } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as wasmModule from '#core/wasm-toll.js';
import { toHex } from '../../protocol/bytes.ts';
import { tollCore } from '../../protocol/toll/core.ts';
import { core as addon } from '../../server/modules/toll/core.ts';
import { createSigner, newIssuerKey } from '../../server/modules/toll/signer.ts';
import { fromHex, readVector } from '../support/cores.ts';

wasmModule.initSync({
  module: readFileSync(new URL('../../dist/core/wasm-toll_bg.wasm', import.meta.url)),
});
const wasm = tollCore(wasmModule);
const rsaKeys = readVector('toll-rsa-keys');

const vectors = readVector('toll').map((vector) => ({
  ...vector,
  name: `${vector.key.scheme} ${vector.key.suite}`,
  key: { ...vector.key, publicKey: fromHex(vector.key.publicKey) },
  secret: fromHex(vector.secret ?? rsaKeys[vector.key.suite].pkcs8),
  holder: { seed: fromHex(vector.seed), account: vector.account },
}));

const refused = (code) => expect.objectContaining({ code });

describe.each([
  ['the addon', addon],
  ['WASM', wasm],
])('%s', (_, core) => {
  test.each(vectors)('gives the frozen bytes of $name', (vector) => {
    const { key, secret, holder, first, time, position } = vector;
    expect(toHex(core.keyId(key))).toBe(vector.kid);
    expect(toHex(core.requestTokens(key, holder, first, 2))).toBe(vector.request);
    const proofs = core.finishTokens(key, holder, first, 2, fromHex(vector.reply));
    expect(proofs.map(toHex)).toEqual(vector.proofs);

    const frame = core.makeFrame(key, holder, first, proofs[0], time, position);
    expect(toHex(frame)).toBe(vector.frame);
    expect(toHex(core.frameKeyId(frame))).toBe(vector.kid);
    const hearing = { frame, time, position, priceClass: 'car' };
    expect(core.checkFrames(key, secret, [{ ...hearing, time: time + 3 }, hearing])).toEqual([
      { verdict: 'wrong_time' },
      { verdict: 'ok', info: core.readFrame(key, frame) },
    ]);
    expect(core.readFrame(key, frame)).toMatchObject({ id: fromHex(vector.id), slot: first, time });

    const tokens = proofs.map((proof, offset) => ({ index: first + offset, proof }));
    const items = core.refundItems(key, holder, tokens);
    expect(items.map(toHex)).toEqual(vector.refund);
    const valid = (account) =>
      core.checkRefund(key, secret, account, items).map((one) => one.valid);
    expect([valid('A'), valid('B')]).toEqual([
      [true, true],
      [false, false],
    ]);

    const packed = core.packFrame(key, frame);
    expect(toHex(packed)).toBe(vector.packed);
    const spent = items.map((item) => core.checkRefundEvidence(key, 'A', item, frame));
    expect(spent.toSorted()).toEqual([false, true]);
    expect(items.map((item) => core.unpackRefunded(key, packed, 'A', item))).toEqual(
      spent.map((was) => (was ? frame : undefined)),
    );

    const far = core.makeFrame(key, holder, first, proofs[0], time, { ...position, lat: 41 });
    expect(core.unpackFrame(key, packed, far)).toEqual(frame);
    expect(core.conflict(key, frame, frame)).toBe('none');
    expect(core.checkEvidence(key, frame, far)).toBe('too_far');
  });

  test('screening passes a forged proof that the full check refuses', () => {
    const { key, secret, holder, first, time, position } = vectors[0];
    const frame = core.makeFrame(key, holder, first, randomBytes(32), time, position);
    const hearings = [{ frame, time, position, priceClass: 'car' }];
    expect(core.screenFrames(key, hearings)[0].verdict).toBe('ok');
    expect(core.checkFrames(key, secret, hearings)[0].verdict).toBe('bad_proof');
    expect(() => core.checkFrames(key, undefined, hearings)).toThrow(refused('bad_key'));
  });

  test('names the cause of bad input', () => {
    const { key, holder, first, time, position } = vectors[1];
    const frameAt = (when, where) =>
      core.makeFrame(key, holder, first, randomBytes(32), when, where);
    expect(() => frameAt(time * 1000, position)).toThrow(/Unix seconds must be below 2\^32/);
    expect(() => frameAt(time, { lat: 91, lon: 0 })).toThrow(refused('bad_frame'));
    expect(() => core.requestTokens(key, holder, 0, 1001)).toThrow(refused('bad_token_request'));
    expect(() => core.keyId({ ...key, suite: 'rsa1024' })).toThrow(refused('bad_key'));
    expect(() => core.keyId({ ...key, publicKey: new Uint8Array(32) })).toThrow(refused('bad_key'));
    expect(() => core.frameKeyId(Uint8Array.of(2))).toThrow(refused('unknown_version'));
  });
});

test.each(vectors)(
  "a WASM wallet gets the frozen proofs from the server's $name signer",
  async (vector) => {
    const { key, secret, holder, first } = vector;
    const request = wasm.requestTokens(key, holder, first, 2);
    const { reply, count, ids } = await createSigner(addon, key, secret).sign('A', request);
    expect(wasm.finishTokens(key, holder, first, count, reply).map(toHex)).toEqual(vector.proofs);
    expect(ids).toEqual(key.scheme === 'spot' ? wasm.tokenIds(key, holder, first, 2) : []);
  },
);

test.each(['voprf', 'bls', 'rsa2048'])('a new %s key signs for itself alone', async (suite) => {
  const { key: other, holder } = vectors.find(({ key }) => key.suite === suite);
  const { secret, publicKey } = await newIssuerKey(addon, suite);
  const key = { ...other, publicKey };
  const { reply } = await createSigner(addon, key, secret).sign(
    'A',
    wasm.requestTokens(key, holder, 0, 3),
  );
  expect(wasm.finishTokens(key, holder, 0, 3, reply)).toHaveLength(3);
  const request = wasm.requestTokens(other, holder, 0, 3);
  await expect(createSigner(addon, other, secret).sign('A', request)).rejects.toThrow();
});

test("OpenSSL accepts an RSA token's signature", () => {
  const { secret, proofs, id } = vectors.find(({ key }) => key.suite === 'rsa3072');
  const proof = fromHex(proofs[0]);
  const key = createPrivateKey({ key: Buffer.from(secret), format: 'der', type: 'pkcs8' });
  const pss = { key, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 48 };
  const message = Buffer.concat([proof.subarray(0, 32), fromHex(id)]);
  expect(verify('sha384', message, pss, proof.subarray(32))).toBe(true);
});

test('the ids follow the protocol page', () => {
  const le = (number, length) => Buffer.from(BigUint64Array.of(BigInt(number)).buffer, 0, length);
  const H = (label, ...fields) => {
    const all = [`blindtab/toll/v1/${label}`, ...fields].map((field) => Buffer.from(field));
    const framed = Buffer.concat(all.flatMap((field) => [le(field.length, 8), field]));
    return createHash('sha512').update(framed).digest().subarray(0, 32);
  };
  for (const { key, holder, first, ...vector } of vectors) {
    const terms = [le(key.price, 8), le(key.notBefore, 4), le(key.notAfter, 4)];
    const kid = H('kid', key.scheme, key.suite, key.publicKey, key.priceClass, ...terms);
    const secret = (label) => H(label, holder.seed, kid, 'A', le(first, 4));
    const pk = addon.signingPublicKey(secret('one-time-key'));
    const a = H('a', le(key.scheme === 'timed' ? first : 2 ** 32 - 1, 4), pk);
    expect(toHex(H('id', kid, a, H('b', 'A', secret('salt'))))).toBe(vector.id);
  }
});
