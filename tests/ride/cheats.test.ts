// Each cheat is a real app with one part of its core, or of its network, replaced.

import { describe, expect, it } from 'vitest';
import * as core from '#core/ride.js';
import { send } from '../../apps/ride/line.ts';
import { keyOf, newOrder } from '../../apps/ride/tickets.ts';
import { customersOf } from '../../demo/cash/bank.ts';
import { newDriver, newRider, riderPhone } from '../../demo/ride/people.ts';
import { fromHex, toBase64, toHex } from '../../protocol/bytes.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { CALLS, cityPath, pickId } from '../../protocol/ride/calls.ts';
import { MAX_MESSAGES } from '../../protocol/ride/channel.ts';
import { RECORD } from '../../protocol/ride/record.ts';
import { CERTIFICATE } from '../../protocol/ride/tickets.ts';
import { signDocument } from '../../protocol/signed.ts';
import { DAY_MS, dayOf } from '../../protocol/time.ts';
import { termsReader } from '../../server/modules/ride/terms.ts';
import { refused } from '../support/refused.ts';
import {
  altering,
  changeableCore,
  city,
  idle,
  isAt,
  isOver,
  pair,
  places,
  play,
  request,
  savedState,
  testTown,
  WALLET,
  withBadCoin,
} from './support.ts';

const flip = (text) => `${text[0] === '0' ? '1' : '0'}${text.slice(1)}`;
const badSignature = ({ signature }) => ({ signature: flip(signature) });
const recertify =
  (secret, change) =>
  ({ certificate }) => ({
    certificate: signDocument(
      core,
      CERTIFICATE,
      { ...JSON.parse(certificate.body), ...change },
      secret,
    ),
  });

/** Ends what one cheat began, so that the same people can play the next. */
async function clear(phones) {
  for (const { app } of phones) {
    await app.cancel();
    await app.tick();
  }
}

describe('a rider', () => {
  it('tells her trip to no driver who fails a check, and takes the next', async () => {
    const town = await testTown();
    const { secrets } = await termsReader(town.context)();
    const today = dayOf(town.now());
    const cheats = {
      // With every entry of the table emptied, her reply is an encryption of zero.
      'a forged zero': {
        ...core,
        reply: (its, query, seat, cell) =>
          core.reply(its, query.fill(0, -64 * city.info().cells), seat, cell),
      },
      'her own certificate': altering('hello', recertify(core.newSigningKey(), {})),
      'an old certificate': altering('hello', recertify(secrets.certificate, { day: today - 2 })),
      "a rider's certificate": altering(
        'hello',
        recertify(secrets.certificate, { role: 'rider', car: undefined }),
      ),
      'no signature on the channel': altering('hello', badSignature),
    };
    const rider = await newRider(town, 0);
    const honest = await newDriver(town, 1, places.across);
    const { its, become } = changeableCore();
    const cheat = await newDriver({ ...town, core: its }, 2, places.along);
    for (const [name, cheating] of Object.entries(cheats)) {
      become(cheating);
      await idle([cheat, honest], 1);
      await request(rider);
      const { ride } = await play([rider, cheat, honest], isAt('fee'));
      expect(ride.driver.car.plate, name).toBe('CAB 001');
      expect((await cheat.app.view()).outcome, name).toMatchObject({ kind: 'left', record: null });
      await clear([rider, cheat, honest]);
    }
  });

  it('pays no bill but the agreed one, and takes no false receipt', async () => {
    const town = await testTown();
    const stranger = await customersOf(town.context, town.url).till();
    const rider = await newRider(town, WALLET);
    const { its, become } = changeableCore();
    const driver = await newDriver({ ...town, core: its }, 1, places.along);
    const { bill } = driver.till;
    const billing = (part, change) => () => {
      driver.till.bill = (asked) =>
        asked.context.endsWith(part) ? change(asked, bill) : bill(asked);
    };
    const cheats = [
      { core: altering('agreed', badSignature), ends: 'no_driver' },
      { rig: billing('fee', (asked, bill) => bill({ ...asked, amount: 201 })), ends: 'no_driver' },
      { rig: billing('fee', (asked, bill) => bill({ ...asked, context: 'x' })), ends: 'no_driver' },
      { rig: billing('fee', (asked) => stranger.bill(asked)), ends: 'no_driver' },
      {
        rig: billing('rest', (asked, bill) => bill({ ...asked, amount: asked.amount + 1 })),
        ends: 'failed',
      },
      { core: altering('receipt', badSignature), ends: 'failed' },
    ];
    for (const cheat of cheats) {
      const before = (await rider.wallet.view()).cash;
      become(cheat.core);
      driver.till.bill = bill;
      cheat.rig?.();
      await request(rider);
      expect((await play([rider, driver])).outcome.kind).toBe(cheat.ends);
      expect((await rider.wallet.view()).cash < before).toBe(cheat.ends === 'failed');
      await clear([driver]);
    }
  });

  it('takes no map and no certificate that is made just for her', async () => {
    const town = await testTown();
    const { secrets } = await termsReader(town.context)();
    const rider = riderPhone(town);
    rider.fetch = async (url, init) =>
      url.includes('/city/') ? new Response(core.generateCity(2).toBytes()) : fetch(url, init);
    await rider.app.join();
    await expect(rider.app.tick()).rejects.toEqual(refused('wrong_city'));

    const marking = (secret, change) => async (url, init) => {
      const response = await fetch(url, init);
      if (!url.endsWith('/tickets')) return response;
      const reply = await response.json();
      const marked = recertify(secret, change)({ certificate: reply.certificates[7] });
      return Response.json({
        ...reply,
        certificates: reply.certificates.with(7, marked.certificate),
      });
    };
    rider.fetch = marking(secrets.certificate, { mark: 1 });
    await expect(rider.app.tick()).rejects.toEqual(refused('bad_reply'));
    rider.fetch = marking(core.newSigningKey(), {});
    await rider.app.tick();
    expect(rider.app.heldBecause()).toEqual(refused('bad_signature'));

    rider.fetch = fetch;
    rider.reload();
    await rider.app.tick();
    expect((await rider.app.view()).passes).toBe(20);
  });
});

describe('a driver', () => {
  it('ends a ride with a rider who fails a check', async () => {
    const town = await testTown();
    const driver = await newDriver(town, 1, places.along);
    let secret = null;
    let fee = null;
    const rewriting = (change) =>
      altering('trip', ({ record }) => ({
        record: signDocument(
          core,
          RECORD,
          { ...JSON.parse(record.body), ...change },
          fromHex(secret),
        ),
      }));
    const cheats = [
      [altering('hello', recertify(core.newSigningKey(), {})), /signature by the operator/],
      [altering('hello', badSignature), /did not sign this channel/],
      [
        altering('trip', ({ record }) => ({ record: { ...record, signatures: [] } })),
        /signature by the rider/,
      ],
      [altering('trip', () => ({ destination: places.along })), /not that of this trip/],
      [altering('trip', () => ({ destination: 2 ** 32 - 1 })), /junction/],
      [rewriting({ day: dayOf(town.now()) - 2 }), /not that of this trip/],
      [altering('fee', ({ payment }) => ({ payment: withBadCoin(payment) })), /coin/],
      [altering('boarded', badSignature), /did not sign that she boarded/],
      [altering('fee', () => ({ type: 'rest' })), /"rest" came in place of "fee"/],
      [altering('rest', () => ({ payment: fee })), /for another bill/],
    ];
    const { its, become } = changeableCore();
    const rider = await newRider({ ...town, core: its }, WALLET);
    for (const [cheating, why] of cheats) {
      become(cheating);
      await driver.app.dismiss();
      await request(rider);
      secret = (await savedState(rider)).request.ticket.certificateSecret;
      const { outcome } = await play([driver, rider], async () => {
        fee = (await rider.app.rides())[0]?.fee;
        return isOver(driver);
      });
      expect(outcome).toMatchObject({ kind: 'failed', detail: expect.stringMatching(why) });
      await clear([rider]);
    }
  });
});

it.each(['rider', 'driver'])(
  'a channel key swapped on its way to the %s opens nothing',
  async (role) => {
    const town = await testTown();
    const people = await pair(town);
    people[role].fetch = async (url, init) => {
      const response = await fetch(url, init);
      if (
        !url.endsWith('/relay') ||
        JSON.parse(JSON.parse(Buffer.from(init.body)).body).received > 0
      )
        return response;
      const reply = await response.json();
      if (reply.messages.length > 0)
        reply.messages[0] = toBase64(core.acceptChannel(new Uint8Array(32)).key);
      return Response.json(reply);
    };
    const { rider, driver } = people;
    expect((await play([rider, driver])).outcome.kind).toBe('no_driver');
    expect((await driver.app.view()).outcome).toMatchObject({ kind: 'failed', record: null });
  },
);

it.each([
  ['rider', 'driver', 'riding'],
  ['driver', 'rider', 'boarding'],
])('a %s who speaks out of turn is left by the %s', async (role, other, step) => {
  const people = await pair(await testTown());
  const both = [people.rider, people.driver];
  await play(both, isAt(step));
  await idle(both);
  const { request, job } = await savedState(people[role]);
  const { line } = job ?? request.attempt;
  send(core, line, { type: 'booked' });
  const { pick, sent, received, outbox: messages } = line;
  const { secret } = (request ?? job).ticket;
  await people[role].app.operator.call('relay', secret, {
    pick,
    sent,
    received,
    messages,
    close: false,
  });
  await people[other].app.tick();
  expect((await people[other].app.view()).outcome).toMatchObject({
    kind: 'failed',
    detail: expect.stringContaining(`the ${role} spoke out of turn`),
  });
});

describe('the operator', () => {
  const query = (mode = 'table') => toBase64(core.ask(city, mode, places.pickup).request);

  it('takes a pass once, on its day, for its role and its band', async () => {
    const town = await testTown();
    const [rider, driver] = [await newRider(town, 0), await newDriver(town, 1, places.along)];
    const { call } = rider.app.operator;
    const [{ secret, pass }, other] = (await savedState(rider)).tickets;
    const first = query();
    await call('request', secret, { pass, query: first });
    await call('request', secret, { pass, query: first });
    expect(await town.context.store.selectFrom('ride_counts').selectAll().execute()).toMatchObject([
      { requests: 1, drivers: 1 },
    ]);

    const poll = ({ secret, pass }, more) =>
      call('poll', secret, { pass, zone: 0, replies: [], ...more });
    const session = (await savedState(driver)).session.ticket;
    const shortReply = { replies: [{ request: keyOf({ core }, secret), reply: 'AAAA' }] };
    const refusals = [
      [() => call('request', secret, { pass, query: query() }), 'token_spent'],
      [() => call('request', other.secret, { pass, query: first }), 'bad_token'],
      [
        () => call('request', other.secret, { pass: { ...other.pass, band: 2 }, query: first }),
        'bad_token',
      ],
      [() => call('request', other.secret, { pass: other.pass, query: query('s2') }), 'wrong_city'],
      [
        () => call('request', other.secret, { pass: other.pass, query: first.slice(0, -8) }),
        'bad_length',
      ],
      [() => poll(other), 'bad_token'],
      [() => poll(session, { zone: 1 }), 'bad_request'],
      [() => poll(session, shortReply), 'bad_length'],
      [() => call('leave', session.secret, {}).then(() => poll(session)), 'token_spent'],
    ];
    for (const [send, code] of refusals) await expect(send()).rejects.toEqual(refused(code));
    town.clock.time += DAY_MS;
    await expect(call('request', other.secret, { pass: other.pass, query: first })).rejects.toEqual(
      refused('stale_request'),
    );
  });

  it("issues one day's tickets once, and only to an active account", async () => {
    const town = await testTown({ settings: { driverEnrolment: 'approval' } });
    const rider = await newRider(town, 0);
    const { account, tickets } = await savedState(rider);
    const order = (role, day = dayOf(town.now())) => {
      const { passes, certificateSecrets } = newOrder({ core, role }, day);
      return { day, passes, certificates: certificateSecrets.map((one) => keyOf({ core }, one)) };
    };
    const ask = (input, secret = account.secret) =>
      rider.app.operator.call('tickets', secret, input);
    await expect(ask(order('rider'))).rejects.toEqual(refused('already_issued'));
    await expect(ask(order('rider', dayOf(town.now()) + 1))).rejects.toEqual(
      refused('stale_request'),
    );
    await expect(ask(order('rider'), toHex(core.newSigningKey()))).rejects.toEqual(
      refused('unauthorized'),
    );
    town.clock.time += DAY_MS;
    const { passes, certificates } = order('driver');
    await expect(ask({ ...order('rider'), passes })).rejects.toEqual(refused('bad_request'));
    await expect(ask({ ...order('rider'), certificates })).rejects.toEqual(refused('bad_request'));
    const stolen = order('rider');
    stolen.certificates[0] = keyOf({ core }, tickets[0].certificateSecret);
    await expect(ask(stolen)).rejects.toEqual(refused('conflict'));

    const driver = await newDriver(town, 1, places.along);
    expect(await driver.app.view()).toMatchObject({ account: { status: 'pending' }, passes: 0 });
    expect(driver.app.heldBecause().message).toBe('this account awaits approval');

    const enrol = (input) => rider.app.operator.call('enrol', account.secret, input);
    const { car } = (await driver.app.view()).account;
    await expect(enrol({ role: 'driver' })).rejects.toEqual(refused('bad_request'));
    await expect(enrol({ role: 'driver', car })).rejects.toEqual(refused('conflict'));
    expect((await fetch(town.url + cityPath('0'.repeat(64)))).status).toBe(404);
  });

  it('lets nobody else accept a pick or read its messages, and counts picks itself', async () => {
    const town = await testTown();
    const { rider, driver } = await pair(town);
    await idle([rider, driver]);
    const { call } = rider.app.operator;
    const { ticket, attempt } = (await savedState(rider)).request;
    const stranger = toHex(core.newSigningKey());
    const relay = { pick: attempt.line.pick, sent: 0, messages: [], received: 0, close: true };
    for (const secret of [stranger, ticket.secret]) {
      await expect(call('accept', secret, { pick: relay.pick })).rejects.toEqual(
        refused('not_found'),
      );
    }
    await expect(call('relay', stranger, relay)).rejects.toEqual(refused('not_found'));
    await expect(call('relay', ticket.secret, { ...relay, messages: ['AAAA'] })).rejects.toEqual(
      refused('conflict'),
    );
    await expect(call('relay', ticket.secret, { ...relay, sent: 1 })).rejects.toEqual(
      refused('bad_request'),
    );

    await expect(call('relay', ticket.secret, { ...relay, pick: stranger })).rejects.toEqual(
      refused('not_found'),
    );
    const unseated = { seat: attempt.candidate.seat + 1, commitment: stranger };
    await expect(call('pick', ticket.secret, unseated)).rejects.toEqual(refused('driver_taken'));
    await town.context.store.updateTable('ride_picks').set({ rider_sent: MAX_MESSAGES }).execute();
    await expect(
      call('relay', ticket.secret, { ...relay, sent: MAX_MESSAGES, messages: ['AAAA'] }),
    ).rejects.toEqual(refused('bad_request'));

    const signed = signDocument(
      core,
      CALLS.relay.kind,
      { version: 1, ...relay },
      fromHex(stranger),
    );
    const post = async (body) => {
      const response = await fetch(town.url + CALLS.relay.path, {
        method: 'POST',
        body: encodeJson(body),
      });
      return (await response.json()).code;
    };
    const key = keyOf({ core }, ticket.secret);
    expect(await post({ ...signed, signatures: [{ ...signed.signatures[0], key }] })).toBe(
      'bad_signature',
    );
    expect(await post({ ...signed, signatures: [] })).toBe('bad_signature');
    expect(
      await post(signDocument(core, CALLS.relay.kind, { ...relay, version: 2 }, fromHex(stranger))),
    ).toBe('unknown_version');

    const { seat } = attempt.candidate;
    const pickAgain = async (byte) => {
      await call('relay', ticket.secret, relay);
      const commitment = byte.repeat(32);
      await call('pick', ticket.secret, { seat, commitment });
      relay.pick = pickId(core, key, seat, commitment);
    };
    await pickAgain('01');
    await pickAgain('02');
    await expect(pickAgain('03')).rejects.toEqual(refused('forbidden'));

    await town.context.store.updateTable('ride_requests').set({ answers: 127 }).execute();
    await call('answer', ticket.secret, {});
    await expect(call('answer', ticket.secret, {})).rejects.toEqual(refused('forbidden'));
    town.clock.time += 303_000;
    await expect(call('answer', ticket.secret, {})).rejects.toEqual(refused('not_found'));
  });
});
