// One rider and two drivers, each in a browser of her own, from a request to a rating.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import pino from 'pino';
import { creditAccount } from '../../demo/cash/bank.ts';
import { lonLat } from '../../demo/ride/people.ts';
import { demoCity, setUpTown, townConfig } from '../../demo/ride/town.ts';
import { fareOf } from '../../protocol/ride/terms.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { closeContext, createNetworkFolder, openContext } from '../../server/context.ts';
import { DEFAULT_TARIFF } from '../../server/modules/ride/terms.ts';
import { serve } from '../../server/serve.ts';
import { findAccount } from '../../server/store/cash/accounts.ts';
import { listAccounts, setStatus } from '../../server/store/ride/accounts.ts';
import { coordinatesIn, riverPlaces, storedRows } from '../ride/places.ts';

const city = demoCity();
const places = riverPlaces(city);
const FUNDS = 4000;

// Every clock stands still, so that no offer lapses on a slow machine.
let time = Date.parse('2030-01-01T12:00:00Z');
let dir = null;
let operator = null;
let server = null;
const logged = [];

test.beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'blindtab-'));
  await createNetworkFolder(dir, {
    version: 1,
    listen: { port: 0 },
    ...townConfig({ driverEnrolment: 'approval' }),
  });
  operator = await openContext(dir, () => time);
  operator.log = pino({ level: 'trace' }, { write: (line) => logged.push(line) });
  await setUpTown(operator, { city });
  server = await serve(operator);
});

test.afterAll(async () => {
  await server.close();
  await closeContext(operator);
  await rm(dir, { recursive: true });
});

test('the nearer driver by road gets the ride, and one fare is paid through every reload', async ({
  browser,
}) => {
  const sent = [];
  const faults = [];
  async function phoneAt(path, junction) {
    const [longitude, latitude] = lonLat(city, junction);
    const context = await browser.newContext({
      geolocation: { longitude, latitude },
      permissions: ['geolocation'],
      locale: 'en-GB',
      reducedMotion: 'reduce',
    });
    await context.clock.setFixedTime(time);
    context.on('request', (request) => sent.push({ url: request.url(), body: request.postData() }));
    const page = await context.newPage();
    page.on('pageerror', (error) => faults.push(error));
    await page.goto(server.url + path);
    return page;
  }
  const press = (page, name) => page.getByRole('button', { name }).click();
  const shows = (page, name) => expect(page.getByRole('heading', { name })).toBeVisible();
  async function resumes(page, name) {
    await shows(page, name);
    await page.reload();
    await shows(page, name);
  }

  async function driverAt(plate, junction) {
    const page = await phoneAt('/driver/', junction);
    await page.getByLabel('Plate').fill(plate);
    await page.getByLabel('Vehicle').fill('Grey <b>estate</b>');
    await press(page, 'Enrol');
    await expect(page.getByText('This account awaits approval')).toBeVisible();
    const { key } = (await listAccounts(operator.store)).find((one) => one.plate === plate);
    await setStatus(operator.store, key, 'active');
    await page.reload();
    await press(page, 'Use my location');
    await press(page, 'Go online');
    await shows(page, 'Waiting for riders');
    return page;
  }
  const across = await driverAt('ACROSS 1', places.across);
  const driver = await driverAt('ALONG 2', places.along);
  await resumes(driver, 'Waiting for riders');

  const rider = await phoneAt('/rider/', places.pickup);
  await press(rider, 'Start riding');
  await press(rider, 'Use my location');
  await shows(rider, 'Where to?');
  await rider.getByRole('application').click({ position: { x: 60, y: 110 } });
  await resumes(rider, 'by road');
  const chosen = await rider.evaluate(() => JSON.parse(Object.values(sessionStorage)[0]));
  expect(chosen).toEqual([places.pickup, expect.any(Number)]);
  await creditAccount(operator, await rider.locator('.notice code').textContent(), FUNDS);
  await press(rider, /^Withdraw/);

  // The driver is in a tunnel, so the request stays open.
  await driver.context().setOffline(true);
  await expect(driver.getByText('No connection')).toBeVisible();
  await press(rider, 'Request ride');
  await resumes(rider, 'Asking nearby drivers');
  await driver.context().setOffline(false);
  await resumes(rider, 'Calling the nearest driver');
  await resumes(driver, 'A rider picked you');
  await press(driver, 'Accept');

  await resumes(rider, 'A driver is ready');
  await expect(rider.getByText('ALONG 2')).toBeVisible();
  await expect(rider.getByText('Grey <b>estate</b>')).toBeVisible();
  await shows(across, 'Waiting for riders');
  await across.context().close();
  await resumes(driver, 'Waiting for the booking fee');
  await press(rider, /^Pay/);

  await resumes(rider, 'Your driver is on the way');
  await resumes(driver, 'Drive to the pickup');
  const code = await rider.getByLabel('Code').textContent();
  expect(code).toMatch(/^\d{3} \d{3}$/);
  await expect(driver.getByLabel('Code')).toHaveText(code);
  await press(rider, 'The codes match');
  await resumes(rider, 'On your way');
  await resumes(driver, 'Drive to the destination');
  await press(driver, 'We have arrived');
  await resumes(driver, 'Waiting for the fare');
  await resumes(rider, 'You have arrived');

  // The last payment arrives, and the page goes before it hears so.
  await rider.route('**/relay', async (route) => {
    await route.fetch();
    await route.abort();
  });
  await press(rider, /^Pay/);
  await shows(driver, 'Paid in full');
  await resumes(rider, 'Waiting for your receipt');
  await rider.unrouteAll({ behavior: 'ignoreErrors' });
  await resumes(rider, 'Paid in full');

  await press(rider, '4 stars');
  await press(driver, '5 stars');
  await expect(rider.getByText('sent tomorrow')).toBeVisible();
  await press(driver, 'Done');
  await press(driver, 'Go offline');
  await driver.getByRole('link', { name: 'Past rides' }).click();
  await press(driver, /^Deposit/);
  const fare = Number((await rider.locator('.amount').textContent()).replace(/\D/g, ''));
  expect(fare).toBeGreaterThan(fareOf(DEFAULT_TARIFF, 500));
  await expect(rider.getByRole('link', { name: 'Wallet' })).toContainText(
    ((FUNDS - fare) / 100).toFixed(2),
  );
  const { payee } = (await listAccounts(operator.store)).find(({ plate }) => plate === 'ALONG 2');
  await expect
    .poll(async () => (await findAccount(operator.store, 'id', payee)).balance)
    .toBe(fare);

  const stars = async () =>
    Object.fromEntries(
      (await listAccounts(operator.store)).map((one) => [one.plate ?? 'rider', one.stars]),
    );
  expect(await stars()).toEqual({ rider: 0, 'ALONG 2': 0, 'ACROSS 1': 0 });
  const today = await storedRows(operator.store);
  time += DAY_MS;
  for (const page of [rider, driver]) await page.clock.setFixedTime(time);
  await expect.poll(stars).toEqual({ rider: 5, 'ALONG 2': 4, 'ACROSS 1': 0 });

  expect(today.ride_messages).toHaveLength(12);
  const seen = { today, tomorrow: await storedRows(operator.store), logged, sent };
  expect(coordinatesIn(seen, city, [...Object.values(places), ...chosen])).toEqual([]);
  expect(sent.filter(({ url }) => !url.startsWith(server.url))).toEqual([]);
  expect(faults).toEqual([]);
});
