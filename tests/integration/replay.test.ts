import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readLog } from '../../demo/replay/log.ts';
import { blindtab } from '../support/cli.ts';
import { tempDir } from '../support/folders.ts';
import { sharedData } from '../support/shared-data.ts';

function logFile(rows, header = 'time,device,ad,event') {
  const path = join(tempDir(), 'log.csv');
  writeFileSync(path, [header, ...rows.map((row) => row.join())].join('\n'));
  return path;
}

async function replay(rows, ...flags) {
  const { status, stdout, stderr } = await blindtab(['replay', logFile(rows), '--json', ...flags]);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

function plainCount(rows) {
  const ads = new Map();
  for (const [, , ad, event] of rows) {
    if (!ads.has(ad)) ads.set(ad, { ad, views: 0, clicks: 0, conversions: 0 });
    ads.get(ad)[`${event}s`] += 1;
  }
  return [...ads.values()];
}

const byAd = (ads) => ads.toSorted((a, b) => a.ad.localeCompare(b.ad));

test('events that overflow a ballot, an epoch and a long gap are each counted once', async () => {
  const rows = [
    ['2030-01-01T09:00:00Z', 'early', 'lamp', 'view'],
    // Ten views need four ballots, and the epoch ends after the second.
    ...Array(10).fill(['2030-01-29T09:00:00Z', 'keen', 'lamp', 'view']),
    ...Array(2).fill(['2030-01-29T09:01:00Z', 'keen', 'lamp', 'click']),
    // Forty ads need two.
    ...Array.from({ length: 40 }, (_, ad) => ['2030-01-02T09:00:00Z', 'wide', `ad ${ad}`, 'view']),
    ['2031-06-01T09:00:00Z', 'keen', '=été', 'conversion'],
  ];
  const { ballots, unopened, ads } = await replay(rows);

  expect({ ballots, unopened }).toEqual({ ballots: 8, unopened: 0 });
  expect(byAd(ads)).toEqual(byAd(plainCount(rows)));
});

test('an epoch with fewer ballots than the minimum stays unopened', async () => {
  const rows = [
    ...['a', 'b', 'c'].map((device, day) => [`2030-01-0${day + 1}`, device, 'lamp', 'view']),
    ...['a', 'b'].map((device) => ['2030-02-10', device, 'lamp', 'click']),
  ];
  expect(await replay(rows, '--min-batch', '3')).toEqual({
    ballots: 5,
    unopened: 2,
    ads: [{ ad: 'lamp', views: 3, clicks: 0, conversions: 0 }],
  });
});

test('under noise, totals are off by about two trustees’ worth', async () => {
  const rows = Array.from({ length: 128 }, (_, ad) => [
    '2030-01-01',
    `d${ad % 4}`,
    `${ad}`,
    'view',
  ]);
  const { ads } = await replay(rows, '--profile', 'noised');

  // The spread is 32·√2 = 45. With 128 ads, these bounds are over five standard errors away.
  const spread = Math.sqrt(ads.reduce((sum, { views }) => sum + (views - 1) ** 2, 0) / ads.length);
  expect(spread).toBeGreaterThan(30);
  expect(spread).toBeLessThan(62);
});

const DEVICE_DAYS = process.env.BLINDTAB_FULL ? 1000 : 15;

test(`${DEVICE_DAYS} device-days of a real log give its exact totals`, {
  timeout: 900_000,
}, async ({ skip }) => {
  const text = gunzipSync(readFileSync(sharedData('ads/feed-log.csv.gz', skip))).toString();
  const feed = text
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
  const daysOfUser = new Map();
  for (const [time, user] of feed) {
    daysOfUser.set(user, (daysOfUser.get(user) ?? new Set()).add(Math.floor(time / 86_400)));
  }
  const users = new Set();
  let deviceDays = 0;
  for (const [user, days] of daysOfUser) {
    if (deviceDays >= DEVICE_DAYS) break;
    users.add(user);
    deviceDays += days.size;
  }
  const rows = feed
    .filter(([, user]) => users.has(user))
    .flatMap(([time, user, video, , , , entered, followed]) =>
      ['view', entered === '1' && 'click', followed === '1' && 'conversion']
        .filter(Boolean)
        .map((event) => [time, user, video, event]),
    );
  const { ballots, unopened, ads } = await replay(rows);

  expect(ballots).toBeGreaterThanOrEqual(deviceDays);
  expect(unopened).toBe(0);
  expect(byAd(ads)).toEqual(byAd(plainCount(rows)));
});

describe('the log', () => {
  test.each([
    '1893490200',
    '1893490200.000',
    '2030-01-01T09:30:00Z',
    '2030-01-01 09:30',
    '2030-01-01T10:30:00.000+01:00',
    '2029-12-31T23:30:00-1000',
    '20300101T093000Z',
  ])('may give a time as %s', async (time) => {
    const [event] = await readLog(logFile([[time, 'a', 'lamp', 'VIEW']]));
    expect(event).toMatchObject({ time: Date.parse('2030-01-01T09:30:00Z'), kind: 'view' });
  });

  test.each([
    [['2030-02-30', 'a', 'lamp', 'view'], 'row 2: "time" is "2030-02-30"'],
    [['01/02/2030', 'a', 'lamp', 'view'], 'row 2: "time" is "01/02/2030"'],
    [['1893490200000', 'a', 'lamp', 'view'], 'use Unix seconds'],
    [['2030-01-01', '', 'lamp', 'view'], 'row 2: "device" is empty'],
    [['2030-01-01', 'a', 'lamp', 'hover'], 'row 2: "event" is "hover"'],
    [['2030-01-01', 'a', 'lamp', 'blue', 'view'], 'row 2: it has 5 cells'],
  ])('is refused for the row %j', async (row, message) => {
    await expect(readLog(logFile([row]))).rejects.toThrow(message);
  });

  test('that lacks a column exits 1 and names it; a wrong flag exits 2', async () => {
    const path = logFile([['2030-01-01', 'a', 'view']], 'time,device,event');
    expect(await blindtab(['replay', path, '--json'])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('has no column "ad"'),
    });
    expect((await blindtab(['replay', path, '--min-batch', '0'])).status).toBe(2);
  });
});

test('a name is one name, however its accents are encoded', async () => {
  const names = ['cafe\u0301', 'caf\u00e9'];
  const events = await readLog(logFile(names.map((name) => [1893490260, name, name, 'view'])));
  expect(events.flatMap(({ device, ad }) => [device, ad])).toEqual(Array(4).fill(names[0]));
});
