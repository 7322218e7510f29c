// Everything that release 0.1 of the rides stored or sent must go on working.

import { expect, test } from 'vitest';
import { driverPhone, riderPhone } from '../../demo/ride/people.ts';
import { townAt } from '../../demo/ride/town.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { listAccounts } from '../../server/store/ride/accounts.ts';
import { city, idle, isAt, pair, play, request, testTown, WALLET } from '../ride/support.ts';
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
import { refused } from '../support/refused.ts';

const FIXTURE = 'ride-0.1';

/** Yesterday's ride has a mailbox, and today's is booked. */
async function writeRides(dir) {
  const wire = [];
  const town = await testTown({ engine: 'sqlite' });
  const { rider, driver } = await pair({ ...town, fetch: recording(wire) });
  await play([rider, driver]);
  await rider.app.write((await rider.app.rides())[0].id, 'A green umbrella');
  town.clock.time += DAY_MS;
  await idle([rider, driver], 1);
  await request(rider);
  await play([rider, driver], isAt('boarding'));

  const lastOfEach = new Map(
    wire.filter(({ status }) => status === 200).map((one) => [one.path, one]),
  );
  writeJson(
    dir,
    'wire.json',
    [...lastOfEach.values()].filter(({ path }) => path.includes('/ride/')),
  );
  writeJson(dir, 'rider.json', [...rider.texts]);
  writeJson(dir, 'driver.json', [...driver.texts]);
  await keepOperator(dir, town.context);
}

test.runIf(IS_FREEZING)('write the fixture', () => freeze(FIXTURE, writeRides));

async function thawed() {
  const dir = thaw(FIXTURE);
  const { url, context, clock, fetch } = await serveOperator(dir);
  const town = { ...townAt(url, context, city), fetch };
  const [rider, driver] = ['rider.json', 'driver.json'].map((name) => new Map(readJson(dir, name)));
  return { context, clock, rider: riderPhone(town, rider), driver: driverPhone(town, driver) };
}

test('a booked ride is finished, paid and rated, and an old mailbox is read', async () => {
  const { context, clock, rider, driver } = await thawed();
  const { outcome } = await play([rider, driver]);
  await rider.app.rate(outcome.record, 3);
  await driver.app.tick();
  clock.time += DAY_MS;
  await idle([rider, driver], 1);

  const [today, yesterday] = await driver.app.rides();
  expect(yesterday.mailbox).toMatchObject([{ text: 'A green umbrella' }]);
  expect((await driver.till.view()).balance).toBe(today.fare + yesterday.fare);
  expect((await rider.wallet.view()).cash).toBe(WALLET - today.fare - yesterday.fare);
  expect((await listAccounts(context.store)).map(({ stars }) => stars).sort()).toEqual([0, 3]);
});

test('a newer app’s state is refused, and left as it is', async () => {
  const { rider, driver } = await thawed();
  for (const [{ app, texts }, name] of [
    [rider, 'ride-rider'],
    [driver, 'ride-driver'],
  ]) {
    const newer = JSON.stringify({ ...JSON.parse(texts.get(name)), version: 2 });
    texts.set(name, newer);
    await expect(app.tick()).rejects.toEqual(refused('unknown_version'));
    expect(texts.get(name)).toBe(newer);
  }
});
