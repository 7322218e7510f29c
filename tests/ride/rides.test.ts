import { describe, expect, it } from 'vitest';
import * as core from '#core/ride.js';
import { CELL_MS } from '../../apps/ride/driver-session.ts';
import { HANDSHAKE_MS } from '../../apps/ride/line.ts';
import { lonLat, newDriver, newRider } from '../../demo/ride/people.ts';
import { fareOf } from '../../protocol/ride/terms.ts';
import { DAY_MS, HOUR_MS } from '../../protocol/time.ts';
import { readRootKey } from '../../server/modules/cli/root-key.ts';
import { eraseJob } from '../../server/modules/ride/erase.ts';
import { publishTerms } from '../../server/modules/ride/terms.ts';
import { ENGINES, replicaOf } from '../support/context.ts';
import { refused } from '../support/refused.ts';
import { coordinatesIn, storedRows } from './places.ts';
import {
  act,
  city,
  idle,
  isAt,
  isOver,
  listening,
  pair,
  places,
  play,
  request,
  savedState,
  testTown,
  testTrip,
  WALLET,
} from './support.ts';

const hasOffer = async ({ app }) => (await app.view()).offer !== null;

async function expectOneFare(rider, driver) {
  const { fare } = await testTrip(rider);
  await driver.till.deposit();
  expect((await rider.wallet.view()).cash).toBe(WALLET - fare);
  expect((await driver.till.view()).balance).toBe(fare);
  for (const { app } of [rider, driver]) {
    expect(await app.rides()).toMatchObject([{ fare, receipt: expect.any(String) }]);
  }
}

describe.each(ENGINES)('on %s', (engine) => {
  it('gives the ride to the nearer driver by road, and leaves the operator no place', async () => {
    const town = await testTown({ engine });
    const across = await newDriver(town, 2, places.across);
    const { rider, driver } = await pair(town);

    const { ride } = await play([rider, driver, across], isAt('boarding'));
    expect(ride.driver.car.plate).toBe('CAB 001');
    expect(ride.driver.cell).toBe(city.junctionCells()[places.along]);
    expect(ride.code).toMatch(/^\d{6}$/);
    expect((await driver.app.view()).ride).toMatchObject({ code: ride.code, trip: ride.trip });
    expect((await play([rider, driver, across])).outcome.kind).toBe('paid');
    await expectOneFare(rider, driver);

    const rows = await storedRows(town.context.store);
    const junctions = Object.values(places);
    expect(coordinatesIn(rows, city, junctions)).toEqual([]);
    expect(coordinatesIn(await driver.shelf.get('ride-driver'), city, junctions)).not.toEqual([]);
    // Two keys and ten sealed messages, whose sizes say nothing of the coins.
    expect(rows.ride_messages).toHaveLength(12);
    expect(new Set(rows.ride_messages.map(({ body }) => body.length)).size).toBe(2);
    // Nothing of the ride names an account or a certificate.
    const traffic = JSON.stringify([
      rows.ride_sessions,
      rows.ride_requests,
      rows.ride_picks,
      rows.ride_spent,
    ]);
    for (const { key } of [...rows.ride_accounts, ...rows.ride_certificates]) {
      expect(traffic).not.toContain(key);
    }

    const left = async () => {
      await eraseJob.run(town.context);
      const kept = Object.entries(await storedRows(town.context.store));
      return kept
        .flatMap(([name, its]) => (name.startsWith('ride_') && its.length > 0 ? name.slice(5) : []))
        .sort();
    };
    town.clock.time += HOUR_MS;
    expect(await left()).toContain('messages');
    town.clock.time += 5000;
    expect(await left()).toEqual(['accounts', 'certificates', 'counts', 'issues', 'spent']);
    town.clock.time += 32 * DAY_MS;
    expect(await left()).toEqual(['accounts', 'counts']);
  });

  it('gives one driver to one of four riders who pick her at once, on two replicas', async () => {
    const town = await testTown({ engine });
    const replicas = [town, await listening(await replicaOf(town.context))];
    const driver = await newDriver(town, 1, places.along);
    const riders = await Promise.all([0, 1, 0, 1].map((at) => newRider(replicas[at], 0)));
    for (const rider of riders) await request(rider);
    await idle([...riders, driver], 1);
    await Promise.all(riders.map(({ app }) => app.tick()));

    const views = await Promise.all(riders.map(({ app }) => app.view()));
    const ends = views.map(({ ride, outcome }) => ride?.step ?? outcome.kind);
    expect(ends.toSorted()).toEqual(['calling', ...Array(3).fill('no_driver')]);
    await play([riders[ends.indexOf('calling')], driver], isAt('fee'));
  });
});

describe('a match', () => {
  const garbage = {
    ...core,
    reply: (...given) => {
      const made = core.reply(...given);
      return { ...made, reply: made.reply.fill(0xff) };
    },
  };

  it('is stopped by neither junk nor silence, in any mode', async () => {
    const town = await testTown();
    let mode = null;
    // Her reply is well formed, but under another rider's key.
    const junk = {
      ...core,
      reply: (its, _query, seat, cell) =>
        core.reply(its, core.ask(its, mode, 0).request, seat, cell),
    };
    const drivers = [
      await newDriver(town, 1, places.along),
      await newDriver(town, 2, places.across),
      await newDriver({ ...town, core: junk }, 3, places.pickup),
      await newDriver({ ...town, core: garbage }, 4, places.pickup),
    ];
    const silent = await newDriver(town, 5, places.pickup);
    const rider = await newRider(town, 0);
    for (mode of ['table', 's1', 's2', 's3']) {
      await publishTerms(town.context, await readRootKey('ride', town.context), { mode });
      await idle([...drivers, silent], 1);
      await request(rider);
      await idle([rider, ...drivers, rider], 1);
      expect((await rider.app.view()).ride.step).toBe('searching');
      town.clock.time += 3000;
      const { ride } = await play([rider, ...drivers], isAt('fee'));
      // Without an embedding, ORide's modes go by the straight line.
      expect(ride.driver.car.plate, mode).toBe(mode === 'table' ? 'CAB 001' : 'CAB 002');
      await rider.app.cancel();
      await rider.app.tick();
    }
  });

  it('turns to the next driver after a decline, a lapse or silence, three times at most', async () => {
    const town = await testTown();
    const drivers = [];
    for (const number of [1, 2, 3, 4]) drivers.push(await newDriver(town, number, places.along));
    const rider = await newRider(town, 0);
    await request(rider);
    const picked = async () => {
      await idle([rider, ...drivers]);
      const offers = await Promise.all(drivers.map(hasOffer));
      expect(offers.filter(Boolean)).toHaveLength(1);
      return drivers.splice(offers.indexOf(true), 1)[0];
    };

    const first = await picked();
    await first.app.decline();
    await first.app.tick();
    const second = await picked();
    town.clock.time += 15_000;
    await second.app.accept();
    await second.app.tick();
    expect(await second.app.view()).toMatchObject({
      ride: null,
      outcome: { detail: 'this offer has lapsed' },
    });
    const third = await picked();
    await third.app.accept();
    await idle([third, rider], 1);
    await rider.app.tick();
    town.clock.time += HANDSHAKE_MS + 1;
    await idle([rider, ...drivers]);
    expect((await rider.app.view()).outcome.kind).toBe('no_driver');
    expect(await hasOffer(drivers[0])).toBe(false);
  });

  it('asks nobody who has gone offline, and sees a new cell only once a minute', async () => {
    const town = await testTown();
    const driver = await newDriver(town, 1, places.along);
    const cells = city.junctionCells();
    await driver.app.moveTo(...lonLat(city, places.destination));
    town.clock.time += CELL_MS - 1;
    await driver.app.tick();
    expect((await driver.app.view()).cell).toBe(cells[places.along]);
    town.clock.time += 1;
    await driver.app.tick();
    expect((await driver.app.view()).cell).toBe(cells[places.destination]);
    await expect(driver.app.moveTo(100, -40)).rejects.toEqual(refused('off_map'));

    await driver.app.setOnline(false);
    await driver.app.tick();
    const rider = await newRider(town, 0);
    await request(rider);
    await rider.app.tick();
    expect((await rider.app.view()).outcome.kind).toBe('no_driver');
  });
});

describe('one fare is paid', () => {
  /** Fails the first time that it meets each thing. */
  const once = () => {
    const met = new Set();
    return (thing) => {
      if (!met.has(thing) && met.add(thing)) throw new TypeError('cut off');
    };
  };
  const faults = {
    'every request is lost once'(phone, fail = once()) {
      phone.fetch = async (url, init) => {
        fail(`${url} ${init.body}`);
        return fetch(url, init);
      };
    },
    'every reply is lost once'(phone, fail = once()) {
      phone.fetch = async (url, init) => {
        const response = await fetch(url, init);
        fail(`${url} ${init.body} ${await response.clone().text()}`);
        return response;
      };
    },
    'the page closes just before each save'(phone, fail = once()) {
      const { get, put } = phone.shelf;
      phone.shelf.put = async (name, text) => {
        if (name.match(/^ride-(rider|driver)$/)) fail(await get(name));
        return put(name, text);
      };
    },
  };

  it.each(Object.keys(faults))('when %s', async (fault) => {
    const town = await testTown();
    const { rider, driver } = await pair(town);
    let reloads = 0;
    for (const phone of [rider, driver]) faults[fault](phone);
    while (!(await isOver(rider))) {
      for (const phone of [rider, driver]) {
        await act(phone)
          .then(phone.app.tick)
          .catch((error) => {
            expect(error.message).toMatch(/cut off|cannot reach/);
            reloads++;
            phone.reload();
          });
      }
      expect(reloads).toBeLessThan(200);
    }
    expect(reloads).toBeGreaterThan(15);
    driver.fetch = fetch;
    await expectOneFare(rider, driver);
    // One pass opened the request.
    expect((await rider.app.view()).passes).toBe(19);
  });

  it('when two tabs run the same ride', async () => {
    const town = await testTown();
    const { rider, driver } = await pair(town);
    const tabs = [rider, driver].flatMap((phone) => {
      const first = { ...phone };
      phone.reload();
      return [first, phone];
    });
    for (let round = 0; round < 40 && !(await isOver(rider)); round++) {
      await Promise.all(tabs.map((tab) => act(tab).then(tab.app.tick)));
    }
    await expectOneFare(rider, driver);
  });

  it('when the booking fee is the whole fare, and the ride runs past midnight', async () => {
    const town = await testTown({ tariff: { base: 0, perKm: 0, bookingFee: 128 } });
    town.clock.time += DAY_MS / 2 - 1000;
    const { rider, driver } = await pair(town);
    const waiting = await newDriver(town, 2, places.destination);
    await play([rider, driver, waiting], isAt('boarding'));
    town.clock.time += 2000;
    await play([rider, driver, waiting]);
    await expectOneFare(rider, driver);
    expect(await waiting.app.view()).toMatchObject({ online: true, passes: 59, outcome: null });
    expect((await savedState(waiting)).session.ticket.pass.day).toBe(
      Math.floor(town.clock.time / DAY_MS),
    );
  });
});

it('keeps a ride of over an hour, unless a message was erased unread', async () => {
  const town = await testTown();
  const { rider, driver } = await pair(town);
  const anHourWith = async (phone) => {
    for (const half of [HOUR_MS / 2, HOUR_MS / 2 + 1]) {
      await phone.app.tick();
      town.clock.time += half;
    }
    await eraseJob.run(town.context);
  };
  await play([driver, rider], isAt('riding'));
  await anHourWith(rider);
  await driver.app.finish();
  await idle([driver, rider], 1);
  expect((await rider.app.view()).ride.step).toBe('rest');
  await act(rider);
  await anHourWith(rider);
  await driver.app.tick();
  expect((await driver.app.view()).outcome.kind).toBe('left');
});

it('begins no ride whose fare the till could not take at its end', async () => {
  const town = await testTown();
  const { rider, driver } = await pair(town);
  const { fare } = await testTrip(rider);
  await driver.till.setLimit(fare - 1);
  expect((await play([rider, driver])).outcome.kind).toBe('no_driver');
  expect((await driver.app.view()).outcome.detail).toMatch(/does not fit in your till/);

  // The first fare leaves room for a second fee, but not for a second fare.
  await driver.till.setLimit(2 * fare - 1);
  for (const undeposited of [fare, fare]) {
    await request(rider);
    expect((await play([rider, driver])).outcome.kind).toBe('paid');
    expect(await driver.till.view()).toMatchObject({ undeposited });
  }
  expect((await driver.till.view()).balance).toBe(fare);
});

it('rounds a fare to 50 cents, and never below the booking fee', () => {
  const tariff = { base: 300, perKm: 180, bookingFee: 200 };
  expect([0, 138, 139, 2500].map((metres) => fareOf(tariff, metres))).toEqual([300, 300, 350, 750]);
  expect(fareOf({ ...tariff, bookingFee: 420 }, 0)).toBe(420);
});

it('carries riders and drivers over to new terms and new keys', async () => {
  const town = await testTown();
  const [rider, driver] = [await newRider(town, WALLET), await newDriver(town, 1, places.along)];
  const quoted = await testTrip(rider);
  const change = { mode: 's3', tariff: { base: 500 }, newKeys: true };
  await publishTerms(town.context, await readRootKey('ride', town.context), change);

  await expect(rider.app.request(quoted)).rejects.toEqual(refused('stale_request'));
  const trip = await testTrip(rider);
  await expect(rider.app.request({ ...trip, fee: 1 })).rejects.toEqual(refused('stale_request'));
  await driver.app.tick();
  // Two tabs ask at once, and one pass is spent.
  const asked = await Promise.allSettled([request(rider), request(rider)]);
  expect(asked.flatMap(({ reason }) => reason ?? [])).toEqual([refused('conflict')]);
  const { ride } = await play([rider, driver], isAt('fee'));
  expect(ride.trip.fare).toBe(quoted.fare + 200);
});
