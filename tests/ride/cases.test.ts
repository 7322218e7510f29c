import { describe, expect, it } from 'vitest';
import * as core from '#core/ride.js';
import { keyOf } from '../../apps/ride/tickets.ts';
import { customersOf } from '../../demo/cash/bank.ts';
import { newDriver, newRider, riderPhone } from '../../demo/ride/people.ts';
import { fromHex } from '../../protocol/bytes.ts';
import { MAX_LETTERS } from '../../protocol/ride/claims.ts';
import { RECORD } from '../../protocol/ride/record.ts';
import { signBody } from '../../protocol/signed.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { bandOf } from '../../server/modules/ride/accounts.ts';
import { listAccounts, setStatus } from '../../server/store/ride/accounts.ts';
import { listCases, updateOpenCase } from '../../server/store/ride/cases.ts';
import { testIssuer } from '../attest/support.ts';
import { ENGINES, FIRST_DAY } from '../support/context.ts';
import { refused } from '../support/refused.ts';
import { storedRows } from './places.ts';
import {
  idle,
  isAt,
  pair,
  places,
  play,
  request,
  savedState,
  testTown,
  withBadCoin,
} from './support.ts';

const lastRide = async ({ app }) => (await app.rides())[0];

async function callAs(phone, name, input) {
  return phone.app.operator.call(name, (await savedState(phone)).account.secret, input);
}

describe.each(ENGINES)('on %s', (engine) => {
  it('takes a rating, a dispute and a lost item from the next day, once each', async () => {
    const town = await testTown({ engine });
    const { store } = town.context;
    const { rider, driver } = await pair(town);
    const tickets = [
      (await savedState(rider)).request.ticket,
      (await savedState(driver)).session.ticket,
    ];
    await play([rider, driver]);
    const { id, record } = await lastRide(rider);
    const rating = (stars, of = record) => ({ record: of, claim: { purpose: 'rating', stars } });
    const stars = async () =>
      Object.fromEntries(
        (await listAccounts(store)).map((one) => [one.role, [one.stars, one.ratings]]),
      );

    await rider.app.rate(id, 4);
    await driver.app.rate(id, 5);
    await rider.app.dispute(id, "<b>Took</b> the long way'; --");
    await rider.app.write(id, 'A green umbrella');
    await expect(rider.app.rate(id, 1)).rejects.toEqual(refused('conflict'));
    await expect(rider.app.rate('none', 1)).rejects.toEqual(refused('not_found'));
    await expect(driver.app.reportNoShow(id)).rejects.toThrow('no booking fee');
    await rider.app.refresh();
    expect((await storedRows(store)).ride_claims).toEqual([]);
    await expect(callAs(rider, 'claim', rating(4))).rejects.toEqual(refused('too_early'));

    town.clock.time += DAY_MS;
    await idle([rider, driver], 1);
    expect(await stars()).toEqual({ rider: [5, 1], driver: [4, 1] });

    // The same rating again changes nothing. Another fails, even on a record signed anew.
    await callAs(rider, 'claim', rating(4));
    const resigned = (change, secrets = tickets.map((one) => one.certificateSecret)) => {
      const body = JSON.stringify({ ...JSON.parse(record.body), ...change });
      return {
        body,
        signatures: secrets.map((secret) => signBody(core, RECORD, body, fromHex(secret))),
      };
    };
    const stranger = await newRider(town, 0);
    const [own, second] = (await savedState(stranger)).tickets.map((one) => one.certificateSecret);
    const asStranger = { rider: keyOf({ core }, own) };
    const [spare] = (await savedState(driver)).tickets.map((one) => one.certificateSecret);
    const twoDrivers = { rider: keyOf({ core }, spare) };
    const refusals = [
      [driver, rating(5, resigned(twoDrivers, [spare, tickets[1].certificateSecret])), 'not_found'],
      [rider, rating(1), 'conflict'],
      [rider, rating(4, resigned({ fare: 1 })), 'conflict'],
      [stranger, rating(1), 'forbidden'],
      [stranger, rating(1, resigned(asStranger, [own])), 'bad_signature'],
      [
        stranger,
        rating(5, resigned({ ...asStranger, driver: keyOf({ core }, second) }, [own, second])),
        'not_found',
      ],
    ];
    for (const [phone, input, code] of refusals) {
      await expect(callAs(phone, 'claim', input)).rejects.toEqual(refused(code));
    }
    expect((await listAccounts(store)).map(({ ratings }) => ratings).sort()).toEqual([0, 1, 1]);

    const seen = await lastRide(driver);
    expect(seen.mailbox).toEqual([{ mine: false, sent: true, text: 'A green umbrella' }]);
    const dispute = seen.cases.find(({ kind }) => kind === 'dispute');
    const answer = { case: dispute.id, statement: 'No' };
    await expect(callAs(rider, 'respond', answer)).rejects.toEqual(refused('forbidden'));
    await expect(callAs(stranger, 'respond', answer)).rejects.toEqual(refused('not_found'));
    await driver.app.write(id, 'I have it');
    await driver.app.respond(id, dispute.id, 'The bridge was shut');
    await driver.app.refresh();
    await rider.app.refresh();
    const { mailbox, cases } = await lastRide(rider);
    expect(mailbox.map(({ text }) => text)).toEqual(['A green umbrella', 'I have it']);
    expect(cases.find(({ kind }) => kind === 'dispute')).toMatchObject({
      statement: "<b>Took</b> the long way'; --",
      response: 'The bridge was shut',
    });
    const letters = (await storedRows(store)).ride_letters.map(({ body }) => body);
    expect(Buffer.concat(letters).includes('umbrella')).toBe(false);

    const { id: box } = cases.find(({ kind }) => kind === 'lost_item');
    const letterTo = (to) => callAs(rider, 'letter', { case: to, number: 1, body: '' });
    await expect(letterTo(dispute.id)).rejects.toThrow('no open mailbox');
    await expect(callAs(driver, 'respond', { ...answer, case: box })).rejects.toEqual(
      refused('forbidden'),
    );
    for (const one of [box, dispute.id]) await updateOpenCase(store, one, { state: 'dismissed' });
    await expect(letterTo(box)).rejects.toThrow('no open mailbox');
    await expect(callAs(driver, 'respond', answer)).rejects.toThrow('this case is closed');
    for (let count = 1; count < MAX_LETTERS; count++) await rider.app.write(id, 'Hello?');
    await expect(rider.app.write(id, 'Hello?')).rejects.toEqual(refused('too_large'));

    await setStatus(store, (await driver.app.view()).account.key, 'banned');
    await expect(callAs(driver, 'claim', rating(5))).rejects.toThrow('banned');
    await expect(callAs(driver, 'letter', { case: box, number: 1, body: '' })).rejects.toThrow(
      'banned',
    );
    town.clock.time += 30 * DAY_MS;
    await expect(callAs(rider, 'claim', rating(4))).rejects.toEqual(refused('not_found'));
    await driver.app.tick();
    expect(await driver.app.view()).toMatchObject({ account: { status: 'banned' }, passes: 0 });
  });
});

it('hears a no-show only with its fee, and drops it if the rider signed that she boarded', async () => {
  const town = await testTown();
  const { rider, driver } = await pair(town);
  const copy = riderPhone(town, new Map(rider.texts));
  await play([rider, driver]);
  const ridden = await lastRide(rider);
  await driver.app.tick();
  await request(rider);
  await play([rider, driver], isAt('boarding'));
  await driver.app.cancel();
  await idle([driver, rider], 1);
  const missed = await lastRide(rider);
  expect((await rider.app.view()).outcome).toMatchObject({ kind: 'left', record: missed.id });

  town.clock.time += DAY_MS;
  const noShow = (bill, payment) => ({
    record: missed.record,
    claim: { purpose: 'no_show', bill, payment },
  });
  const stranger = await customersOf(town.context, town.url).till();
  const own = await stranger.bill({ amount: 1, context: `ride ${missed.id} fee` });
  for (const [bill, payment] of [
    [ridden.feeBill, ridden.fee],
    [missed.feeBill, ridden.fee],
    [own.bill, await rider.wallet.pay(own.bill, { overpay: true })],
  ]) {
    await expect(callAs(rider, 'claim', noShow(bill, payment))).rejects.toThrow(/not the payment/);
  }
  await expect(
    callAs(rider, 'claim', noShow(missed.feeBill, withBadCoin(missed.fee))),
  ).rejects.toThrow(/coin/);
  await expect(callAs(driver, 'claim', noShow(missed.feeBill, missed.fee))).rejects.toEqual(
    refused('forbidden'),
  );
  // A copy of her wallet still holds the coins of the first ride's fee.
  await driver.till.deposit();
  const spent = noShow(missed.feeBill, await copy.wallet.pay(missed.feeBill));
  await expect(callAs(rider, 'claim', spent)).rejects.toThrow(/did not credit/);
  expect(await listCases(town.context.store)).toEqual([]);

  for (const { id } of [ridden, missed]) await rider.app.reportNoShow(id);
  await idle([rider, driver], 1);
  await expect(
    callAs(driver, 'refute', { record: missed.record, boarded: ridden.boarded }),
  ).rejects.toEqual(refused('bad_signature'));
  const states = (await listCases(town.context.store)).map(({ record, state }) => [record, state]);
  expect(Object.fromEntries(states)).toEqual({ [ridden.id]: 'refuted', [missed.id]: 'open' });
});

it('puts an account in a band only once it has five ratings', () => {
  const bands = [
    [4, 4],
    [20, 4],
    [17, 5],
    [18, 5],
    [22, 5],
    [23, 5],
  ];
  expect(bands.map(([stars, ratings]) => bandOf({ stars, ratings }))).toEqual([1, 1, 0, 1, 1, 2]);
});

it('can require an attestation, and gives one vehicle one account', async () => {
  const issuer = await testIssuer({ now: () => (FIRST_DAY + 0.5) * DAY_MS });
  const town = await testTown({ settings: { vehicles: issuer.setting } });
  const vehicle = await issuer.vehicle();
  const join = (number, attester) => newDriver(town, number, places.along, attester);
  const driver = await join(1, vehicle.attester);
  expect((await join(2, undefined)).app.heldBecause()).toEqual(refused('attestation_required'));
  expect((await join(3, vehicle.attester)).app.heldBecause()).toEqual(refused('vehicle_taken'));

  const rider = await newRider(town, 0);
  await request(rider);
  expect((await play([rider, driver], isAt('fee'))).ride.driver.car.plate).toBe('CAB 001');
});
