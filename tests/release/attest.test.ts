// Everything that release 0.1 of attestation stored or sent must go on working.
import { expect, test } from 'vitest';
import * as core from '#core/attest.js';
import { attesterOf } from '../../apps/attest/answer.ts';
import { CAR_DOCUMENT, openCar } from '../../apps/attest/car.ts';
import {
  createInvitation,
  fetchAttestation,
  issuerStatus,
  joinableAt,
  publishAttestation,
  revoke,
} from '../../apps/attest/issuer.ts';
import { createReceiver } from '../../apps/attest/receiver.ts';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { followIssuer } from '../../protocol/attest/follow.ts';
import { epochOf } from '../../protocol/attest/messages.ts';
import { remote } from '../../protocol/remote.ts';
import { vehicleGate } from '../../server/vehicles/gate.ts';
import { testIssuer } from '../attest/support.ts';
import {
  freeze,
  IS_FREEZING,
  keepOperator,
  readJson,
  recording,
  serveOperator,
  thaw,
  writeJson,
} from '../support/frozen.ts';

const FIXTURE = 'attest-0.1';
const service = { name: 'road', epochSeconds: 300 };
const gateOf = (context, issuer) =>
  vehicleGate(context, { issuer, service: 'toll', period: 'month' });

test.runIf(IS_FREEZING)('write the fixture', () =>
  freeze(FIXTURE, async (dir) => {
    const { context, setting } = await testIssuer({ engine: 'sqlite' });
    const [wire, texts] = [[], new Map()];
    const server = remote(recording(wire), setting.url);
    const operator = remote(recording(wire), setting.url, { token: context.keys.admin });
    const shelf = memoryShelf(texts);
    const car = openCar({ core, shelf });
    await car.join(joinableAt(server, await createInvitation(operator)));

    const epoch = epochOf(service, context.now());
    const session = await car.attest(core.epochBasename('road', epoch));
    await publishAttestation(server, 'road', epoch, session.attestation);
    const lost = openCar({ core, shelf: memoryShelf() });
    await lost.endorsementKey();
    await revoke(operator, { leaked: await lost.leak() });
    const gate = gateOf(context, setting);
    await gate.admit(
      'a',
      await attesterOf({ core, shelf, now: context.now })(
        await gate.challenge('a'),
        'toll',
        'month',
      ),
    );

    // The database has the attestation and the replies, and none of them can be compressed.
    const kept = wire.map(({ reply, ...request }) => ({
      ...request,
      body: request.body?.subarray(0, 8192),
    }));
    writeJson(dir, 'wire.json', kept);
    writeJson(dir, 'car.json', [...texts]);
    writeJson(dir, 'frame.json', { frame: session.sign(context.now(), Uint8Array.of(7)) });
    await keepOperator(dir, context);
  }),
);

test('its frame verifies, and its car keeps its credential and its account until it is revoked', async () => {
  const dir = thaw(FIXTURE);
  const { context, url } = await serveOperator(dir);
  const [server, { now }] = [remote(fetch, url), context];
  const { issuer: id } = await issuerStatus(server);
  const { key, list } = await followIssuer(core, server, id)();
  expect(list.entries()).toBe(1);
  const receiver = createReceiver({
    core,
    key,
    list,
    service,
    now,
    fetchAttestation: (name) => fetchAttestation(server, name),
  });
  const { frame } = readJson(dir, 'frame.json');
  receiver.hear(frame);
  await receiver.settled();
  expect([...receiver.hear(frame).payload]).toEqual([7]);

  const shelf = memoryShelf(new Map(readJson(dir, 'car.json')));
  const car = openCar({ core, shelf });
  expect(await car.view()).toEqual(await car.join(joinableAt(server)));
  const gate = gateOf(context, { url, id });
  const second = await attesterOf({ core, shelf, now })(await gate.challenge('b'), 'toll', 'month');
  await expect(gate.admit('b', second)).rejects.toMatchObject({ code: 'vehicle_taken' });

  await revoke(remote(fetch, url, { token: context.keys.admin }), { leaked: await car.leak() });
  await expect(gate.require('a')).rejects.toMatchObject({ code: 'vehicle_revoked' });
});

test('a car that a newer release saved is refused, and left as it is', async () => {
  const texts = new Map([[CAR_DOCUMENT, '{"version":2}']]);
  await expect(openCar({ core, shelf: memoryShelf(texts) }).endorsementKey()).rejects.toMatchObject(
    { code: 'unknown_version' },
  );
  expect(texts.get(CAR_DOCUMENT)).toBe('{"version":2}');
});
