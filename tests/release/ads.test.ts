// Everything that release 0.1 of the ads stored or sent must go on working.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import * as core from '#core/node.js';
import { createBackground, createTab, memoryStorage } from '../../client/index.ts';
import { insist, simulateDevice } from '../../demo/device.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { UPLOAD_HEADER_BYTES } from '../../protocol/upload.ts';
import { restore } from '../../server/operations/backup.ts';
import { adTotals } from '../../server/reports/totals.ts';
import { takeAnswers } from '../../server/tally/answers.ts';
import { packWork } from '../../server/tally/work.ts';
import { answerWork } from '../../trustee/answer.ts';
import { restoreBackup } from '../../trustee/backup.ts';
import { keysPath, readIdentity } from '../../trustee/keys.ts';
import { checkLog, exportLog } from '../../trustee/log.ts';
import { withSession } from '../../trustee/session.ts';
import { storePath } from '../../trustee/store.ts';
import { apiClient } from '../support/console.ts';
import { replicaOf } from '../support/context.ts';
import {
  freeze,
  IS_FREEZING,
  readJson,
  resend,
  serveOperator,
  thaw,
  writeJson,
} from '../support/frozen.ts';
import { EMAIL, PASSPHRASE, runJobs, writeAds } from './write-ads.ts';

const FIXTURE = 'ads-0.1';
const NEWER = { code: 'unknown_version' };

test.runIf(IS_FREEZING)('write the fixture', () => freeze(FIXTURE, writeAds));

const paidViews = async (store) => (await adTotals(store)).find(({ key }) => key === 'beans').views;

/** A day passes, and the frozen trustee opens what is due. */
async function openBatches(dir, { context, clock, url }) {
  clock.time += DAY_MS;
  await withSession(join(dir, 'trustee'), { now: context.now }, async (session) => {
    for (let round = 0; round < 3; round++) {
      await runJobs(url, context);
      const work = await packWork(context, session.self, null);
      const { parcel } = await answerWork(session, work.parcel, null);
      expect((await takeAnswers(context, parcel)).problems).toEqual([]);
    }
  });
}

test('the operator’s and the trustee’s folders open a batch that was left waiting', async () => {
  const dir = thaw(FIXTURE);
  const server = await serveOperator(dir);
  expect(await paidViews(server.context.store)).toBe(1);
  await openBatches(dir, server);
  expect(await paidViews(server.context.store)).toBe(2);
});

test('an advertiser’s password, token and spend are as they were', async () => {
  const dir = thaw(FIXTURE);
  const { url } = await serveOperator(dir);
  const { password, token } = readJson(dir, 'account.json');
  await apiClient(url).call('signIn', { email: EMAIL, password });
  const advertiser = apiClient(url, { authorization: `Bearer ${token}` });
  expect((await advertiser.call('listCampaigns')).items).toMatchObject([
    { name: 'Beans', spend: 20_000 },
  ]);
});

test('a device’s store keeps its choices, its ads and a view that has yet to be sent', async () => {
  const dir = thaw(FIXTURE);
  const server = await serveOperator(dir);
  const storage = memoryStorage();
  await storage.write(async ({ put }) => {
    for (const [key, value] of readJson(dir, 'device.json')) put(key, value);
  });
  const platform = {
    storage,
    now: server.context.now,
    random: () => 0,
    build: 'learned',
    languages: ['en'],
  };
  const tab = createTab({ ...platform, pace: { perHour: 9, gapMs: 0 } });
  expect(await tab.settings()).toMatchObject({ adsPerDay: 7 });
  expect(await tab.place()).toMatchObject({ headline: 'Roasted on Monday' });

  const paths = [];
  const fetch = (url, init) => paths.push(new URL(url).pathname) && server.fetch(url, init);
  const pins = readJson(dir, 'pins.json');
  insist(await createBackground({ ...platform, core, pins, fetch }).sendNow());
  // A record that no longer parsed would read as empty, and the device would start afresh.
  expect(paths.filter((path) => path !== ROUTES.directory)).toEqual([ROUTES.ballots]);
  await openBatches(dir, server);
  expect(await paidViews(server.context.store)).toBe(3);
});

test('an old device’s requests get the replies that they got', async () => {
  const dir = thaw(FIXTURE);
  const { url } = await serveOperator(dir);
  const wire = readJson(dir, 'wire.json');
  expect(wire.map(({ path }) => path)).toEqual(
    expect.arrayContaining([ROUTES.directory, ROUTES.devices, ROUTES.tokens, ROUTES.ballots]),
  );
  for (const exchange of wire) {
    const { status, reply, path } = exchange;
    expect(await resend(url, exchange), path).toEqual({ status, reply });
  }
});

test('a new device shows an ad from an old server’s replies and an old export', async () => {
  const dir = thaw(FIXTURE);
  const wire = readJson(dir, 'wire.json').filter(({ method }) => method === 'GET');
  const server = await serveOperator(dir);
  const fetch = async (url, init) => {
    const known = wire.find(({ path }) => url.endsWith(path));
    return known ? new Response(known.reply) : server.fetch(url, init);
  };
  const network = { pins: readJson(dir, 'pins.json'), now: server.context.now };
  const { tab, background } = await simulateDevice(network, { fetch, random: () => 0 });
  await tab.importSettings(readFileSync(join(dir, 'settings-export.json'), 'utf8'));
  insist(await background.fetchNow());
  expect(await tab.place()).toMatchObject({ headline: 'Roasted on Monday' });
});

test('both backups restore, and the trustee takes an old parcel', async () => {
  const dir = thaw(FIXTURE);
  const now = () => readJson(dir, 'time.json');
  await restore(join(dir, 'operator.backup'), join(dir, 'restored'));
  expect(await paidViews((await replicaOf({ dir: join(dir, 'restored'), now })).store)).toBe(1);

  const [trustee, options] = [join(dir, 'trustee-restored'), { now, ask: async () => PASSPHRASE }];
  await restoreBackup(trustee, join(dir, 'trustee.backup'), options);
  expect(await readIdentity(trustee)).toEqual(await readIdentity(join(dir, 'trustee')));
  await withSession(join(dir, 'trustee'), options, async (session) => {
    expect(checkLog(exportLog(session.store, session.self)).entries.length).toBeGreaterThan(1);
    const parcel = readFileSync(join(dir, 'work.parcel'));
    expect((await answerWork(session, parcel, null)).answers).toEqual([]);
  });
});

describe('a newer format is refused', () => {
  const raise = (dir, name) => writeJson(dir, name, { ...readJson(dir, name), version: 2 });
  const openTrustee = (dir) => withSession(join(dir, 'trustee'), {}, async () => {});

  test('of a trustee’s keys, store and backup', async () => {
    const [first, second] = [thaw(FIXTURE), thaw(FIXTURE)];
    raise(first, keysPath('trustee'));
    await expect(openTrustee(first)).rejects.toMatchObject(NEWER);

    new Database(storePath(join(second, 'trustee'))).exec('pragma user_version = 2').close();
    await expect(openTrustee(second)).rejects.toMatchObject(NEWER);

    raise(first, 'trustee.backup');
    const restoring = restoreBackup(join(first, 'new'), join(first, 'trustee.backup'));
    await expect(restoring).rejects.toMatchObject(NEWER);
  });

  test('of the operator’s backup', async () => {
    const dir = thaw(FIXTURE);
    const path = join(dir, 'operator.backup');
    const text = gunzipSync(readFileSync(path)).toString();
    for (const [old, newer] of [
      ['{"version":1,', '{"version":2,'],
      ['"migrations":[', '"migrations":["999-later",'],
    ]) {
      writeFileSync(path, gzipSync(text.replace(old, newer)));
      await expect(restore(path, join(dir, 'new'))).rejects.toMatchObject(NEWER);
    }
  });

  test('of an upload, and of the ballot in it', async () => {
    const dir = thaw(FIXTURE);
    const { url } = await serveOperator(dir);
    const sent = readJson(dir, 'wire.json').find(({ path }) => path === ROUTES.ballots);
    const { reply } = await resend(url, { ...sent, body: sent.body.with(0, 2) });
    expect(JSON.parse(Buffer.from(reply))).toMatchObject(NEWER);
    const ballot = sent.body.subarray(UPLOAD_HEADER_BYTES).with(0, 2);
    expect(() => core.readBallotHeader(ballot)).toThrow(expect.objectContaining(NEWER));
  });
});
