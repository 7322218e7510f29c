// Real processes that are away for days, or come back from a backup.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { service } from '../../demo/processes.ts';
import { settle } from '../../demo/settle.ts';
import { GRACE_DAYS } from '../../protocol/manifest.ts';
import { KEY_DAYS } from '../../protocol/trustee-charter.ts';
import { closeContext, openContext } from '../../server/context.ts';
import { backUp, restore } from '../../server/operations/backup.ts';
import { adTotals } from '../../server/reports/totals.ts';
import { epochStatus, trusteeStatus } from '../../server/tally/status.ts';
import { restoreBackup, writeBackup } from '../../trustee/backup.ts';
import { withSession } from '../../trustee/session.ts';
import { FIRST_DAY } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';
import { cast, currentEpoch, entry, makeUpload, upload } from './ballots.ts';
import { tallyNetwork } from './network.ts';

const PATIENTLY = { timeout: 60_000, interval: 100 };

async function running(config) {
  const network = await tallyNetwork(config);
  onTestFinished(network.stop);
  await network.addAds();
  await network.settle();
  const tea = async (views) => [entry(await network.slotOf('tea'), { views })];
  const all = (action) => Promise.all(network.trustees.map((trustee) => trustee[action]()));
  return { network, tea, all };
}

test('ten days with every trustee offline lose nothing, and the operator sees who is awaited', async () => {
  const { network, tea, all } = await running({
    privacy: { closing: 'daily', layout: 'lean' },
    epochs: { days: 10, leadDays: 14 },
  });
  // The worst case: a ballot that arrives on its epoch's last day of grace, as the outage begins.
  const late = await makeUpload(network, await tea(3));
  const outage = 9 + GRACE_DAYS;
  network.setDay(outage);
  await network.settle();
  await all('stop');
  await upload(network, late);
  for (const day of [0, 5, 10]) {
    network.setDay(outage + day);
    await network.runJobs();
    await cast(network, await tea(2));
  }

  const { awaited } = JSON.parse((await network.operator('epoch', 'status', '--json')).stdout);
  for (const { name } of network.trustees) {
    const owed = awaited.filter(({ from }) => from === name).map(({ what }) => what);
    expect(owed.filter((what) => what.startsWith('a share of batch'))).toHaveLength(3);
    expect(owed).toContain('a key share for 2030-02-10 to 2030-02-19');
  }
  expect(await network.views('tea')).toBe(0);

  network.setDay(outage + 11);
  await all('start');
  await network.settle();
  expect(await network.views('tea')).toBe(3 + 3 * 2);
});

test('a network that was down for months plans from today, and says what it lost', async () => {
  const { network, tea, all } = await running({ trustees: 1 });
  await all('stop');
  await cast(network, await tea(1));
  await network.runJobs();
  await network.server.stop('SIGKILL');
  network.setDay(4 + KEY_DAYS + 70);
  await Promise.all([network.server.start(), all('start')]);
  await network.settle();

  const periods = (await epochStatus(network.context, 0)).map(
    ({ firstDay }) => firstDay - FIRST_DAY,
  );
  expect(periods).toEqual([0, 4 + KEY_DAYS + 70]);
  expect(await network.batches()).toMatchObject([
    { state: 'unopened', reason: 'the keys expired before a share came from Trustee 1' },
  ]);
});

test("after a trustee's restore the server drops its old noise and the days that it cut off", async () => {
  const { network, tea } = await running({
    privacy: { profile: 'noised', layout: 'lean', minBatch: 2 },
    noise: { stock: 2, auditRate: 0 },
  });
  const { context, now } = network;
  const [trustee] = network.trustees;
  await cast(network, await tea(1));
  const late = await makeUpload(network, await tea(1));

  const backup = join(tempDir(), 'backup');
  await trustee.stop();
  await withSession(trustee.dir, { now }, (session) => writeBackup(session, backup));
  rmSync(trustee.dir, { recursive: true });
  await restoreBackup(trustee.dir, backup, { now });
  await trustee.start();
  await expect
    .poll(async () => (await trusteeStatus(context))[0].cutoff, PATIENTLY)
    .toBe(FIRST_DAY);
  await expect(upload(network, late)).rejects.toMatchObject({ code: 'before_restore' });

  network.setDay(1);
  await cast(network, await tea(1));
  await cast(network, await tea(1));
  await network.settle();
  expect(await network.batches()).toMatchObject([
    { ballots: 1, state: 'unopened', reason: expect.stringContaining('since a restore') },
    { ballots: 2, state: 'final' },
  ]);
});

test('a restored server learns what was opened and signed since its backup', async () => {
  const { network, tea } = await running({ trustees: 1, privacy: { minBatch: 2, layout: 'lean' } });
  const { url, trustees, env, now } = network;
  const backup = join(tempDir(), 'backup');
  await cast(network, await tea(1));
  await backUp(network.context, backup);
  const second = await makeUpload(network, await tea(1));
  await upload(network, second);
  network.setDay(5);
  await network.settle();
  const signedSince = (await currentEpoch(network.context)).id;
  await network.server.stop();

  // A day later, so that the plan that it makes overlaps the lost one and is not the same.
  network.setDay(6);
  const dir = join(tempDir(), 'restored');
  await restore(backup, dir);
  const context = await openContext(dir, now);
  const server = service('server', ['serve', '--dir', dir], env);
  onTestFinished(() => server.stop().then(() => closeContext(context)));
  await server.start();
  const latest = async () => (await epochStatus(context, 0))[1]?.id;
  await expect.poll(latest, PATIENTLY).toBe(signedSince);
  await settle({ url, context, trustees });

  await expect(upload(network, second)).rejects.toMatchObject({ code: 'ballot_spent' });
  expect((await epochStatus(context, 0))[0].batches).toMatchObject([
    { ballots: 1, state: 'unopened' },
  ]);
  const restored = { url, context };
  await cast(restored, await tea(3));
  await cast(restored, await tea(3));
  await settle({ url, context, trustees });
  expect((await adTotals(context.store)).reduce((sum, { views }) => sum + views, 0)).toBe(6);
});
