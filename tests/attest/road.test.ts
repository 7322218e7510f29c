// Both builds of the core, and the car and the receiver on a road without a server.
import { readFileSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import * as addon from '#core/attest.js';
import * as wasm from '#core/wasm-attest.js';
import { createBeacon } from '../../apps/attest/beacon.ts';
import { openCar } from '../../apps/attest/car.ts';
import { createReceiver } from '../../apps/attest/receiver.ts';
import { decodeSafety, encodeSafety } from '../../apps/attest/safety.ts';
import { memoryShelf } from '../../apps/shared/saved.ts';
import * as messages from '../../protocol/attest/messages.ts';
import { fromBase64, toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { readVector } from '../support/cores.ts';

wasm.initSync({
  module: readFileSync(new URL('../../dist/core/wasm-attest_bg.wasm', import.meta.url)),
});

const service = { name: 'road', epochSeconds: 300 };
const NOTHING = new Uint8Array();
const refusal = (code) => ({ state: 'refused', code });
const UNVERIFIED = { state: 'unverified' };

/** An issuer on the addon, with cars and a receiver on whichever build. */
function road(receiverCore = addon) {
  const issuer = new addon.Issuer(addon.newIssuerSecret());
  const [ownKey, key] = [addon, receiverCore].map((core) => new core.IssuerKey(issuer.publicKey()));
  const list = (serial, entries = []) =>
    new receiverCore.RevocationList(key, issuer.signList(serial, entries));
  const joinable = {
    publicKey: async () => issuer.publicKey(),
    enrol: async () => {},
    nonce: async () => '00'.repeat(32),
    join: async (request) =>
      issuer.certify(
        new addon.CheckedJoin(
          ownKey,
          new addon.RevocationList(ownKey, issuer.signList(0, [])),
          request,
        ),
      ),
  };
  const clock = { time: 3_000_000 };
  const now = () => clock.time;
  const published = new Map();
  const publish = vi.fn(
    async (_epoch, bytes) => void published.set(toHex(addon.attestationId(bytes)), bytes),
  );
  const fetchAttestation = vi.fn(
    async (id) => published.get(id) ?? Promise.reject(new Refusal('not_found', 'no')),
  );
  const receiver = createReceiver({
    core: receiverCore,
    key,
    list: list(0),
    service,
    now,
    fetchAttestation,
  });

  async function newCar(core = addon) {
    const car = openCar({ core, shelf: memoryShelf() });
    await car.join(joinable);
    return car;
  }
  const beaconOf = (car, core = addon) => createBeacon({ core, car, service, now, publish });
  /** The verdict on a frame once its attestation has been published and fetched. */
  async function heard(beacon, payload = NOTHING) {
    const frame = await beacon.send(payload);
    await beacon.settled();
    const first = receiver.hear(frame);
    await receiver.settled();
    return first.state === 'unverified' ? receiver.hear(frame) : first;
  }
  return {
    issuer,
    ownKey,
    clock,
    list,
    receiver,
    publish,
    fetchAttestation,
    newCar,
    beaconOf,
    heard,
  };
}

describe.each([
  ['the addon', addon, wasm],
  ['WASM', wasm, addon],
])('%s', (_name, core, other) => {
  it('gives the known answers', () => {
    const answers = Object.fromEntries(core.knownAnswers().map(({ name, value }) => [name, value]));
    expect(answers).toEqual(readVector('attest'));
    expect(answers).toMatchObject({
      a: '17779881410457471220',
      aTimesU: '13350424550706462683',
      challenge: expect.stringMatching(/^3852 3194 4743 /),
    });
  });

  it('hears a car of the other build, counts it once, and refuses it once revoked', async () => {
    const { clock, list, receiver, newCar, beaconOf, heard } = road(core);
    const [cheat, honest] = [await newCar(other), beaconOf(await newCar())];
    const poses = [beaconOf(cheat, other), beaconOf(cheat, other)];
    const message = { metres: 12.5, metresPerSecond: 30, lane: 2, braking: true };
    const verdicts = [
      await heard(poses[0], encodeSafety(message)),
      await heard(honest),
      await heard(poses[1]),
    ];
    expect(decodeSafety(verdicts[0].payload)).toEqual(message);
    expect(verdicts.map(({ vehicle }) => vehicle)).toEqual([0, 1, 0]);
    expect(new Set(verdicts.map(({ attestation }) => attestation)).size).toBe(3);
    expect(receiver.vehicles()).toBe(2);

    receiver.update(list(2, [core.keyRevocation(fromBase64(await cheat.leak()))]));
    expect(() => receiver.update(list(1))).toThrow(
      expect.objectContaining({ code: 'stale_revocation_list' }),
    );
    for (const pose of poses) expect(await heard(pose)).toEqual(refusal('vehicle_revoked'));
    clock.time += 300_000;
    expect(await heard(poses[0])).toEqual(refusal('vehicle_revoked'));
    expect(await heard(honest)).toMatchObject({ state: 'verified', epoch: 11 });
    expect(receiver.vehicles()).toBe(1);
  });

  it('refuses truncated, extended and altered attestations, and goes on working', async () => {
    const { issuer, newCar } = road();
    const key = new core.IssuerKey(issuer.publicKey());
    const basename = core.epochBasename('road', 1);
    const verifier = new core.Verifier(
      key,
      new core.RevocationList(key, issuer.signList(0, [])),
      basename,
    );
    const { attestation } = await (await newCar()).attest(basename);
    for (const [bytes, code] of [
      [NOTHING, 'bad_length'],
      [attestation.subarray(0, -1), 'bad_length'],
      [Buffer.concat([attestation, Buffer.of(0)]), 'bad_length'],
      [attestation.with(0, 2), 'unknown_version'],
      [attestation.with(-1, attestation.at(-1) ^ 1), 'bad_attestation'],
      [attestation.slice().fill(255, 1), 'bad_encoding'],
    ]) {
      expect(() => verifier.verify(bytes, NOTHING)).toThrow(expect.objectContaining({ code }));
    }
    expect(verifier.verify(attestation, NOTHING)).toHaveLength(32_769);
  });
});

it("the protocol's size limits are the core's sizes", () => {
  const { issuer, ownKey } = road();
  const tpm = new addon.Tpm();
  const request = addon.requestJoin(tpm, ownKey, new Uint8Array(32));
  const credential = issuer.certify(
    new addon.CheckedJoin(
      ownKey,
      new addon.RevocationList(ownKey, issuer.signList(0, [])),
      request,
    ),
  );
  const session = new addon.Member(tpm, ownKey, credential).create(
    tpm,
    addon.oneOffBasename(),
    Uint8Array.of(1),
  );
  expect(messages).toMatchObject({
    ATTESTATION_BYTES: session.attestation().length,
    ISSUER_KEY_BYTES: issuer.publicKey().length,
    JOIN_REQUEST_BYTES: request.length,
    CREDENTIAL_BYTES: credential.length,
    ENDORSEMENT_KEY_BYTES: addon.endorsementKey(tpm).length,
    TPM_STORAGE_BYTES: tpm.storage().length,
  });
  expect(session.sign(tpm, 0, NOTHING)).toHaveLength(711);
});

describe('a receiver', () => {
  it('refuses replayed, late and malformed frames', async () => {
    const { clock, receiver, newCar, beaconOf, heard } = road();
    const beacon = beaconOf(await newCar());
    await heard(beacon);
    const [first, second] = [await beacon.send(NOTHING), await beacon.send(NOTHING)];
    clock.time += 1000;
    expect(receiver.hear(first).state).toBe('verified');
    expect(receiver.hear(first)).toEqual(refusal('replayed_frame'));
    expect(receiver.hear(second.subarray(0, 100))).toEqual(refusal('bad_length'));
    expect(receiver.hear(second.slice().fill(255, 33, 41))).toEqual(refusal('expired_frame'));
    clock.time += 1;
    expect(receiver.hear(second)).toEqual(refusal('expired_frame'));
  });

  it('blames no car for what the data link sends, and asks again', async () => {
    const { clock, fetchAttestation, newCar, beaconOf, heard } = road();
    const beacon = beaconOf(await newCar());
    fetchAttestation
      .mockResolvedValueOnce(new Uint8Array(5))
      .mockRejectedValueOnce(new Refusal('bad_attestation', 'a lie'));
    for (const wait of [0, 499, 1]) {
      clock.time += wait;
      expect(await heard(beacon)).toEqual(UNVERIFIED);
    }
    expect(fetchAttestation).toHaveBeenCalledTimes(2);
    clock.time += 500;
    expect((await heard(beacon)).state).toBe('verified');
  });

  it("fetches another epoch's attestation once, and a flood of unknown ids eight at a time", async () => {
    const { clock, receiver, publish, fetchAttestation, newCar } = road();
    const old = await (await newCar()).attest(addon.epochBasename('road', 9));
    await publish(9, old.attestation);
    const frame = old.sign(clock.time, NOTHING);
    expect([receiver.hear(frame), receiver.hear(frame)]).toEqual([UNVERIFIED, UNVERIFIED]);
    await receiver.settled();
    expect(receiver.hear(frame)).toEqual(refusal('bad_attestation'));
    expect(fetchAttestation).toHaveBeenCalledTimes(1);

    for (let id = 1; id < 100; id++) receiver.hear(frame.with(1, frame[1] ^ id));
    expect(fetchAttestation).toHaveBeenCalledTimes(9);
  });
});

it('a beacon sends while it cannot publish, tries again, and publishes the next epoch ahead', async () => {
  const { clock, publish, newCar, beaconOf, heard } = road();
  const beacon = beaconOf(await newCar());
  publish.mockRejectedValueOnce(new Refusal('unreachable', 'no signal'));
  expect(await heard(beacon)).toEqual(UNVERIFIED);
  expect(beacon.problem().code).toBe('unreachable');
  clock.time += 2000;
  expect([(await heard(beacon)).state, beacon.problem()]).toEqual(['verified', null]);

  for (const wait of [200_000, 100_000]) {
    clock.time += wait;
    expect((await heard(beacon)).state).toBe('verified');
    expect(publish.mock.calls.map(([epoch]) => epoch)).toEqual([10, 10, 11]);
  }
});
