import {
  createDecipheriv,
  createHash,
  createPrivateKey,
  createPublicKey,
  diffieHellman,
  hkdfSync,
} from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as addon from '#core/ride.js';
import * as wasm from '#core/wasm-ride.js';
import { distPath } from '../../host/dist.ts';
import { toHex } from '../../protocol/bytes.ts';
import { fromHex, readVector } from '../support/cores.ts';

wasm.initSync({ module: readFileSync(distPath('core/wasm-ride_bg.wasm')) });
const vector = readVector('ride');
const s3Answer = readFileSync(
  new URL('../../wasm-core/vectors/ride-s3-answer.bin', import.meta.url),
);
const refused = (code) => expect.objectContaining({ code });

describe.each([
  ['the addon', addon, wasm],
  ['WASM', wasm, addon],
])('%s', (_, core, other) => {
  const city = core.generateCity(vector.city.seed);

  test('makes the frozen city and route', () => {
    expect(toHex(city.info().hash)).toBe(vector.city.sha256);
    const { metres, junctions } = city.route(41, 300);
    expect([metres, [...junctions]]).toEqual([vector.city.metres, vector.city.route]);
  });

  test.each(['table', 's3'])('reads the frozen answer of %s', (mode) => {
    const { secret, answer, candidates } = vector.matches[mode];
    const picked = core.pick(city, fromHex(secret), answer ? fromHex(answer) : s3Answer);
    expect(picked.retry).toEqual([]);
    expect(
      picked.candidates.map(({ seat, metres, claim }, at) => ({
        seat,
        millimetres: Math.round(1000 * metres),
        claim: toHex(claim),
        cell: core.checkOpening(city, fromHex(secret), claim, fromHex(candidates[at].opening)),
      })),
    ).toEqual(candidates.map(({ opening, replySha256, ...rest }) => rest));
  });

  test.each(['table', 's1', 's2', 's3'])(
    'matches in %s with drivers on the other build',
    (mode) => {
      const theirs = other.City.fromBytes(city.toBytes());
      const { secret, request } = core.ask(city, mode, 40);
      const { driverBytes } = other.readRequest(theirs, request);
      const combiner = new core.Combiner(city, request);
      const { candidates } = vector.matches[mode];
      const seats = [...core.assignSeats(city, mode, candidates.length)];
      const openings = seats.map((seat, at) => {
        const replied = other.reply(
          theirs,
          request.subarray(0, driverBytes),
          seat,
          candidates[at].cell,
        );
        expect(() => combiner.add(seat, replied.reply.subarray(1))).toThrow();
        combiner.add(seat, replied.reply);
        return replied.opening;
      });
      const found = core.pick(city, secret, combiner.finish()).candidates;
      expect(found.map(({ seat, metres }) => [seat, Math.round(1000 * metres)])).toEqual(
        candidates.map(({ millimetres }, at) => [seats[at], millimetres]),
      );
      expect(() => core.checkOpening(city, secret, found[0].claim, openings[1])).toThrow(
        refused('bad_opening'),
      );
      expect(() => combiner.finish()).toThrow(refused('bad_request'));
    },
  );

  test('finishes and verifies the frozen passes', () => {
    const { secretKey, role, day, band, state, response, passes } = vector.passes;
    const key = fromHex(secretKey);
    const finish = (inBand) =>
      core.finishPasses(
        fromHex(state),
        core.passPublicKey(key),
        role,
        day,
        inBand,
        fromHex(response),
      );
    const found = finish(band);
    expect(
      found.map((pass) => ({ publicKey: toHex(pass.publicKey), token: toHex(pass.token) })),
    ).toEqual(passes);
    const verify = (on) => core.verifyPass(key, role, on, band, found[0].publicKey, found[0].token);
    expect([verify(day), verify(day + 1)]).toEqual([true, false]);
    expect(() => finish(0)).toThrow(refused('bad_proof'));
  });

  test('opens the frozen channel from both ends', () => {
    const { channel: frozen } = vector;
    const context = fromHex(frozen.context);
    const rider = core.revealChannel(
      fromHex(frozen.riderSecret),
      fromHex(frozen.driverKey),
      context,
    );
    const driver = core.confirmChannel(fromHex(frozen.driverSecret), rider.key, context);
    expect(toHex(rider.key)).toBe(frozen.riderKey);
    expect([rider.channel, driver].map(core.proximityCode)).toEqual([frozen.code, frozen.code]);
    expect(toHex(core.openMessage(driver, frozen.counter, fromHex(frozen.sealed)))).toBe(
      frozen.message,
    );
    expect(() => core.openMessage(driver, 0, fromHex(frozen.sealed))).toThrow(
      refused('bad_channel'),
    );
  });

  test('names the cause of a refusal', () => {
    expect(() => city.locate(0, 0)).toThrow(refused('off_map'));
    expect(() => core.ask(city, 's4', 0)).toThrow('the mode is table, s1, s2 or s3');
    expect(() => core.City.fromBytes(city.toBytes().subarray(0, 99))).toThrow(refused('bad_city'));
  });
});

test("Node's own cryptography reads the frozen channel by the protocol page", () => {
  const frozen = vector.channel;
  const bytes = (name) => Buffer.from(frozen[name], 'hex');
  const hash = (label, ...fields) => {
    const sha = createHash('sha512');
    for (const field of [Buffer.from(`blindtab/ride/v1/${label}`), ...fields]) {
      sha.update(new Uint8Array(BigUint64Array.of(BigInt(field.length)).buffer)).update(field);
    }
    return sha.digest().subarray(0, 32);
  };
  const transcript = hash('transcript', bytes('context'), bytes('riderKey'), bytes('driverKey'));
  expect(hash('commitment', bytes('riderKey'))).toEqual(bytes('commitment'));
  expect(hash('code', transcript).readBigUInt64LE() % 1_000_000n).toBe(BigInt(frozen.code));

  const jwk = (name) => ({ kty: 'OKP', crv: 'X25519', x: bytes(name).toString('base64url') });
  const d = bytes('riderSecret').subarray(2).toString('base64url');
  const shared = diffieHellman({
    privateKey: createPrivateKey({ format: 'jwk', key: { ...jwk('riderKey'), d } }),
    publicKey: createPublicKey({ format: 'jwk', key: jwk('driverKey') }),
  });
  const key = Buffer.from(
    hkdfSync('sha256', shared, transcript, 'blindtab/ride/v1/from-rider', 32),
  );
  const sealed = bytes('sealed');
  const nonce = Buffer.concat([Buffer.of(frozen.counter, 0, 0, 0), sealed.subarray(1, 9)]);
  const cipher = createDecipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.of(1));
  cipher.setAuthTag(sealed.subarray(-16));
  expect(Buffer.concat([cipher.update(sealed.subarray(9, -16)), cipher.final()])).toEqual(
    Buffer.concat([bytes('message'), Buffer.of(0x80)], 256),
  );
});
