// The issuer's server and the operators' gate, on both stores.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import * as core from '#core/attest.js';
import { attesterOf } from '../../apps/attest/answer.ts';
import { openCar } from '../../apps/attest/car.ts';
import {
  createInvitation,
  fetchAttestation,
  issuerStatus,
  joinableAt,
  publishAttestation,
  revoke,
} from '../../apps/attest/issuer.ts';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { followIssuer } from '../../protocol/attest/follow.ts';
import { periodOf } from '../../protocol/attest/gate.ts';
import {
  ATTEST_ROUTES,
  epochOf,
  MAX_LIST_BYTES,
  VehicleRef,
} from '../../protocol/attest/messages.ts';
import { fromBase64, fromHex, toBase64, toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { remote } from '../../protocol/remote.ts';
import { DAY_MS, HOUR_MS } from '../../protocol/time.ts';
import { answerJoin } from '../../server/modules/attest/enrolment.ts';
import { readPublicFiles } from '../../server/modules/attest/public-layout.ts';
import { RUN_JOBS_ROUTE } from '../../server/serve.ts';
import { listVehicles } from '../../server/store/attest/vehicles.ts';
import { vehicleGate } from '../../server/vehicles/gate.ts';
import { ENGINES, replicaOf, testContext } from '../support/context.ts';
import { testIssuer } from './support.ts';

const refused = (promise, code) => expect(promise).rejects.toMatchObject({ code });
const newCar = (shelf = memoryShelf()) => openCar({ core, shelf });
const outcomes = async (promises) =>
  (await Promise.allSettled(promises)).map(({ reason }) => reason?.code ?? 'ok').sort();
/** Widens the gap between a look for rivals and the write that follows it. */
const SLOW_TO_FIND_NOTHING = {
  transformQuery: ({ node }) => node,
  transformResult: ({ result }) => sleep(result.rows.length === 0 ? 150 : 0, result),
};
const ROAD = { name: 'road', epochSeconds: 300 };

describe.each(ENGINES)('on %s', (engine) => {
  it('only an invited vehicle joins, and an invitation has only its uses', async () => {
    const { server, operator, clock, context } = await testIssuer({ engine });
    await refused(newCar().join(joinableAt(server)), 'unknown_device');
    await refused(newCar().join(joinableAt(server, '00'.repeat(16))), 'bad_invitation');

    const label = "Robert'); drop table attest_vehicles; --";
    const issuer = joinableAt(server, await createInvitation(operator, { uses: 2, label }));
    const first = newCar();
    expect(await first.join(issuer)).toEqual(await first.join(issuer));
    expect(await outcomes([1, 2, 3].map(() => newCar().join(issuer)))).toEqual([
      'bad_invitation',
      'bad_invitation',
      'ok',
    ]);
    expect((await listVehicles(context.store)).map((row) => row.label)).toEqual([label, label]);

    const late = joinableAt(server, await createInvitation(operator, { days: 1 }));
    clock.time += DAY_MS;
    await refused(newCar().join(late), 'bad_invitation');
  });

  it('an endorsement key gets one credential, and a request counts once', async () => {
    const { server, operator, context } = await testIssuer({ engine });
    const issuer = joinableAt(server);
    const key = new core.IssuerKey(await issuer.publicKey());
    const tpm = new core.Tpm();
    const endorsementKey = toBase64(core.endorsementKey(tpm));
    await refused(issuer.join(core.requestJoin(tpm, key, new Uint8Array(32))), 'unknown_device');
    const { vehicle } = await operator.post(
      ATTEST_ROUTES.vehicles,
      { version: 1, endorsementKey },
      VehicleRef,
    );
    const request = async (from) =>
      core.requestJoin(from, key, fromHex(await issuer.nonce(vehicle)));
    // The same endorsement key, with another seed.
    const clone = new core.Tpm(tpm.storage().map((byte, at) => (at === 1 ? ~byte : byte)));

    const racing = [await request(tpm), await request(clone)];
    const replies = await Promise.allSettled(racing.map((bytes) => answerJoin(context, bytes)));
    expect(replies.map(({ reason }) => reason?.code ?? 'ok').sort()).toEqual([
      'ok',
      'stale_request',
    ]);
    const won = replies.findIndex(({ status }) => status === 'fulfilled');
    const [winner, loser] = won === 0 ? [tpm, clone] : [clone, tpm];

    await refused(issuer.join(racing[won]), 'stale_request');
    await refused(issuer.join(await request(loser)), 'already_issued');
    expect(toHex(await issuer.join(await request(winner)))).toBe(toHex(replies[won].value));
  });

  it('racing revocations all reach the list and the public files', async () => {
    const { context, operator, server, setting, vehicle } = await testIssuer({ engine });
    const thief = await vehicle();
    const others = [1, 2, 3].map(() =>
      revoke(operator, { leaked: toBase64(new core.Tpm().storage()) }),
    );
    expect((await Promise.all([thief.revoke(), ...others])).sort()).toEqual([1, 2, 3, 4]);
    expect(await thief.revoke()).toBe(4);
    await operator.bytes(RUN_JOBS_ROUTE, 0, new Uint8Array());
    for (const { list } of [
      await followIssuer(core, server, setting.id)(),
      await readPublicFiles(context.dir),
    ]) {
      expect([list.serial(), list.entries()]).toEqual([4, 4]);
    }
    await refused(thief.car.join(joinableAt(server)), 'vehicle_revoked');
  });

  it('keeps valid attestations for a while, and revokes one by its id', async () => {
    const { server, operator, clock, setting, vehicle } = await testIssuer({ engine });
    const { car } = await vehicle();
    const epoch = epochOf(ROAD, clock.time);
    const { id, attestation } = await car.attest(core.epochBasename('road', epoch));
    await refused(fetchAttestation(server, id), 'not_found');
    await refused(publishAttestation(server, 'toll', epoch, attestation), 'not_found');
    await refused(publishAttestation(server, 'road', epoch + 2, attestation), 'unknown_epoch');
    await refused(publishAttestation(server, 'road', epoch + 1, attestation), 'bad_attestation');
    await refused(
      publishAttestation(server, 'road', epoch, attestation.subarray(0, -1)),
      'bad_length',
    );
    await refused(
      publishAttestation(server, 'road', epoch, Buffer.concat([attestation, Buffer.of(0)])),
      'too_large',
    );
    await Promise.all([1, 2].map(() => publishAttestation(server, 'road', epoch, attestation)));
    expect(Buffer.compare(await fetchAttestation(server, id), attestation)).toBe(0);

    expect([
      await revoke(operator, { attestation: id }),
      await revoke(operator, { attestation: id }),
    ]).toEqual([1, 1]);
    await refused(publishAttestation(server, 'road', epoch, attestation), 'vehicle_revoked');
    expect(await car.applyList(await server.bytes(ATTEST_ROUTES.list, MAX_LIST_BYTES))).toBe(true);
    await refused(car.attest(core.epochBasename('road', epoch + 1)), 'vehicle_revoked');

    clock.time += 2 * HOUR_MS;
    await operator.bytes(RUN_JOBS_ROUTE, 0, new Uint8Array());
    await refused(fetchAttestation(server, id), 'not_found');

    const entriesAfter = async (days) => {
      clock.time += days * DAY_MS;
      await revoke(operator, { leaked: toBase64(new core.Tpm().storage()) });
      return (await followIssuer(core, server, setting.id)()).list.entries();
    };
    expect([await entriesAfter(61), await entriesAfter(1)]).toEqual([2, 2]);
  });

  it('a gate gives a vehicle one account in an epoch, even in a race between replicas', async () => {
    const { context, clock } = await testContext({}, engine);
    const issuer = await testIssuer({ now: context.now });
    const terms = { issuer: issuer.setting, service: 'toll:a', period: 'month' };
    const gate = vehicleGate(context, terms);
    // SQLite waits for a lock without yielding, so a pause would stop both replicas of one process.
    const slow = (store) => (engine === 'sqlite' ? store : store.withPlugin(SLOW_TO_FIND_NOTHING));
    const gates = [context, await replicaOf(context)].map(({ store, now }) =>
      vehicleGate({ store: slow(store), now }, terms),
    );
    const [car, other] = [await issuer.vehicle(), await issuer.vehicle()];
    const answer = async ({ attester }, account) =>
      attester(await gate.challenge(account), 'toll:a', 'month');

    await refused(gate.require('a'), 'attestation_required');
    const accounts = ['a', 'b', 'c', 'd'];
    const answers = await Promise.all(accounts.map((account) => answer(car, account)));
    await refused(gate.admit('b', answers[0]), 'bad_attestation');
    await refused(gate.admit('unasked', answers[0]), 'bad_attestation');
    await refused(gate.require('a'), 'attestation_required');
    const race = accounts.map((account, at) => gates[at % 2].admit(account, answers[at]));
    expect(await outcomes(race)).toEqual(['ok', 'vehicle_taken', 'vehicle_taken', 'vehicle_taken']);

    const won = (await Promise.all(accounts.map(gate.challenge))).findIndex(
      ({ admitted }) => admitted,
    );
    const account = accounts[won];
    await gate.admit(account, answers[won]);
    await gate.require(account);
    await refused(gate.admit(account, await answer(other, account)), 'conflict');
    await gate.admit('e', await answer(other, 'e'));

    clock.time += 31 * DAY_MS;
    await refused(gate.require(account), 'attestation_required');
    await gate.admit('f', await answer(car, 'f'));
    await car.revoke();
    await refused(gate.require('f'), 'vehicle_revoked');
    await refused(gate.admit('g', await answer(car, 'g')), 'vehicle_revoked');

    clock.time += 31 * DAY_MS;
    await gate.admit('h', await answer(other, 'h'));
    const kept = await context.store.selectFrom('attest_accounts').select('account').execute();
    expect(kept.map((row) => row.account).sort()).toEqual(['f', 'g', 'h']);
  });
});

describe('a gate', () => {
  it('holds to its pin, to the newest list that it has seen, and for an hour without the issuer', async () => {
    const issuer = await testIssuer();
    const terms = { issuer: issuer.setting, service: 'ride:a', period: 'day' };
    const [car, listed] = [await issuer.vehicle(), await issuer.vehicle()];
    const oldList = await issuer.server.bytes(ATTEST_ROUTES.list, MAX_LIST_BYTES);
    await listed.revoke();
    const gate = vehicleGate(issuer.context, terms);
    const attestation = await car.attester(await gate.challenge('a'), 'ride:a', 'day');
    const pinned = vehicleGate(issuer.context, {
      ...terms,
      issuer: { ...issuer.setting, id: '00'.repeat(32) },
    });
    await refused(pinned.admit('a', attestation), 'wrong_issuer');
    await gate.admit('a', attestation);

    const network = fetch;
    let lie = (url) => url.endsWith(ATTEST_ROUTES.list) && new Response(oldList);
    vi.stubGlobal('fetch', async (url, init) => lie(url) || network(url, init));
    onTestFinished(() => vi.unstubAllGlobals());
    await refused(vehicleGate(issuer.context, terms).require('a'), 'stale_revocation_list');

    lie = () => false;
    const restarted = vehicleGate(issuer.context, terms);
    await restarted.require('a');
    lie = vi.fn(() => new Response(null, { status: 502 }));
    for (const wait of [0, 29_999, HOUR_MS - 29_999]) {
      issuer.clock.time += wait;
      await restarted.require('a');
    }
    expect(lie).toHaveBeenCalledTimes(2);
    issuer.clock.time += 1;
    await refused(restarted.require('a'), 'unreachable');
  });

  it("believes no status over the key and the list, and forgets another issuer's vehicles", async () => {
    const [issuer, other] = [await testIssuer(), await testIssuer()];
    const { attester, revoke: listIt } = await issuer.vehicle();
    const [network, lies] = [fetch, new Map()];
    vi.stubGlobal('fetch', async (url, init) => lies.get(url)?.() ?? network(url, init));
    onTestFinished(() => vi.unstubAllGlobals());
    const gateOf = ({ setting }) =>
      vehicleGate(issuer.context, { issuer: setting, service: 'ride:a', period: 'day' });
    const gate = gateOf(issuer);
    await gate.admit('a', await attester(await gate.challenge('a'), 'ride:a', 'day'));
    await refused(gateOf(other).require('a'), 'attestation_required');

    const oldList = await issuer.server.bytes(ATTEST_ROUTES.list, MAX_LIST_BYTES);
    await listIt();
    const follow = followIssuer(core, remote(fetch, issuer.setting.url), issuer.setting.id);
    await follow();
    const status = { version: 1, issuer: issuer.setting.id, serial: 2, services: [] };
    for (const { setting } of [issuer, other])
      lies.set(setting.url + ATTEST_ROUTES.status, () => Response.json(status));
    lies.set(issuer.setting.url + ATTEST_ROUTES.list, () => new Response(oldList));
    await refused(follow(), 'stale_revocation_list');
    await refused(
      followIssuer(core, remote(fetch, other.setting.url), issuer.setting.id)(),
      'wrong_issuer',
    );
    // The hour's grace is for an issuer that is down, not for one that has been replaced.
    status.issuer = other.setting.id;
    await refused(gate.require('a'), 'wrong_issuer');
  });

  it('cannot choose the service, the epoch or the issuer that a car attests for', async () => {
    const { context, setting, vehicle } = await testIssuer();
    const { attester } = await vehicle();
    const challenge = await vehicleGate(context, {
      issuer: setting,
      service: 'ride:a',
      period: 'day',
    }).challenge('a');
    await refused(attester(challenge, 'ride:b', 'day'), 'bad_basename');
    await refused(
      attester({ ...challenge, epoch: challenge.epoch - 1 }, 'ride:a', 'day'),
      'bad_basename',
    );
    const monthly = { ...challenge, period: 'month', epoch: periodOf('month', context.now()) };
    for (const asked of [monthly, { ...challenge, period: 'month' }])
      await refused(attester(asked, 'ride:a', 'day'), 'bad_basename');
    const services = [{ name: 'ride:a', epochSeconds: 86_400 }];
    const status = async () =>
      Response.json({ version: 1, issuer: setting.id, serial: 0, services });
    await refused(issuerStatus(remote(status, setting.url)), 'bad_reply');
    await refused(
      attester({ ...challenge, issuer: '00'.repeat(32) }, 'ride:a', 'day'),
      'wrong_issuer',
    );
    await refused(
      attesterOf({ core, shelf: memoryShelf(), now: context.now })(challenge, 'ride:a', 'day'),
      'attestation_required',
    );
  });
});

describe('the server', () => {
  it.each(['vehicles', 'invitations', 'revocations'])(
    "needs the operator's token for %s",
    async (route) => {
      const { setting } = await testIssuer();
      const stranger = remote(fetch, setting.url, { token: 'guess' });
      await refused(
        stranger.post(ATTEST_ROUTES[route], { version: 1 }, VehicleRef),
        'unauthorized',
      );
    },
  );

  it('keeps sixteen attestations of one vehicle in an epoch', async () => {
    const { server, clock, vehicle } = await testIssuer();
    let epoch = epochOf(ROAD, clock.time);
    const publish = async ({ car }) =>
      publishAttestation(
        server,
        'road',
        epoch,
        (await car.attest(core.epochBasename('road', epoch))).attestation,
      );
    const greedy = await vehicle();
    const { attestation } = await greedy.car.attest(core.epochBasename('road', epoch));
    await publishAttestation(server, 'road', epoch, attestation);
    for (let count = 1; count < 16; count++) await publish(greedy);
    await publishAttestation(server, 'road', epoch, attestation);
    await refused(publish(greedy), 'too_large');
    await publish(await vehicle());

    clock.time += 3 * 300_000;
    epoch += 3;
    await publish(greedy);
  });
});

describe('a car', () => {
  it('joins although a reply is lost, and keeps its issuer unless told otherwise', async () => {
    const [first, second] = [await testIssuer(), await testIssuer()];
    const at = async ({ server, operator }) => joinableAt(server, await createInvitation(operator));
    const [issuer, next, car] = [await at(first), await at(second), newCar()];
    const join = vi.fn(issuer.join).mockImplementationOnce(async (request) => {
      await issuer.join(request);
      throw new Refusal('unreachable', 'lost');
    });
    expect((await car.join({ ...issuer, join })).issuer).toBe(first.setting.id);

    const before = await car.leak();
    await refused(car.join(next), 'wrong_issuer');
    const stranger = fromBase64(
      JSON.parse(await (await second.vehicle()).shelf.get('attest-car')).membership.credential,
    );
    await refused(
      car.join({ ...next, join: async () => stranger }, second.setting.id),
      'bad_credential',
    );
    expect([await car.leak(), (await car.view()).issuer]).toEqual([before, first.setting.id]);
    expect((await car.join(next, second.setting.id)).issuer).toBe(second.setting.id);
  });
});
