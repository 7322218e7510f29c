import { expect, test } from 'vitest';
import { insist, simulateDevice } from '../../demo/device.ts';
import { DAY_MS, HOUR_MS } from '../../protocol/time.ts';
import { renewCatalogs } from '../../server/catalog/renew.ts';
import { blindtab } from '../support/cli.ts';
import { importAds, publishedCatalogs, testNetwork } from '../support/network.ts';

const numbered = (from, to) =>
  Array.from({ length: to - from }, (_, i) => ({ ad_id: `${from + i}` }));
const slotsOf = ({ ads }) => Object.fromEntries(ads.map(({ id, slot }) => [id, slot]));
const bundle = { delivery: { mode: 'bundle' } };

test('a change extends the chain, and keeps the slots and packs that devices have', async () => {
  const network = await testNetwork({ config: bundle });
  await importAds(network, numbered(0, 10));
  const [first] = await publishedCatalogs(network);
  await importAds(network, numbered(0, 10));
  expect(await publishedCatalogs(network)).toEqual([first]);

  await importAds(network, numbered(10, 12));
  const [second] = await publishedCatalogs(network);
  expect(second).toMatchObject({ serial: 2, previous: first.hash, packs: [first.packs[0], {}] });
  expect(slotsOf(second)).toMatchObject(slotsOf(first));
  expect(new Set(Object.values(slotsOf(second))).size).toBe(12);

  const run = async (...args) =>
    (await blindtab(['catalog', ...args, '--dir', network.dir], network)).stdout;
  expect(await run('rollback')).toContain('catalog 1 are back');
  await network.settle();
  expect(await publishedCatalogs(network)).toMatchObject([
    { serial: 3, previous: second.hash, pages: first.pages, ads: first.ads },
  ]);

  expect(await run('publish', '--dry-run')).toContain('Would publish: 2 start, 0 stop, 0 change');
  expect(await publishedCatalogs(network)).toMatchObject([{ serial: 3 }]);
  expect(await run('publish')).toContain('12 ads, 52 free slots');
  expect(slotsOf((await publishedCatalogs(network))[0])).toEqual(slotsOf(second));
});

test('a device that is ahead of a restored store takes its renewed catalog, and shows the fork', async () => {
  const network = await testNetwork({ config: bundle });
  await importAds(network, numbered(0, 10));
  const { store } = network.context;
  const { tab, background } = await simulateDevice(network);
  for (const _ of [2, 3]) {
    network.setTime(network.now() + HOUR_MS);
    await renewCatalogs(network.context);
  }
  insist(await background.fetchNow());

  await store.deleteFrom('catalogs').where('serial', '>', 1).execute();
  await background.fetchNow();
  expect((await tab.activity()).fault.message).toContain('is older');

  network.setTime(network.now() + HOUR_MS);
  await renewCatalogs(network.context);
  await background.fetchNow();
  expect(await tab.activity()).toMatchObject({
    fault: null,
    network: { serial: 2, cachedAds: 10, chainBrokenAt: network.now() },
  });
});

test('when slots run out, new ads wait for the next epoch', async () => {
  const network = await testNetwork({ config: { ...bundle, epochs: { days: 2, leadDays: 0 } } });
  await importAds(network, numbered(0, 10));
  await importAds(network, numbered(10, 70));
  expect((await publishedCatalogs(network))[0].ads).toHaveLength(64);

  network.setTime(network.now() + 2 * DAY_MS);
  await network.settle();
  expect((await publishedCatalogs(network))[0].ads).toHaveLength(70);
});

test('each edition has its own slots and PIR database, and its views reach the right ads', async () => {
  const network = await testNetwork({
    config: { delivery: { editionAds: 64 }, privacy: { layout: 'lean' } },
  });
  await importAds(network, numbered(0, 128));
  const catalogs = await publishedCatalogs(network);
  expect(catalogs.map(({ ads }) => ads.length)).toEqual([64, 64]);

  const seen = [];
  for (const [edition, draw] of [0.1, 0.9].entries()) {
    const { tab, background } = await simulateDevice(network, { random: () => draw });
    insist(await background.fetchNow());
    const card = await tab.place();
    expect(slotsOf(catalogs[edition])).toHaveProperty(card.ad);
    await tab.view(card.placement);
    insist(await background.sendNow());
    seen.push([card.ad, 1]);
  }
  await network.settle();
  const counted = (await network.totals())
    .filter(({ views }) => views)
    .map(({ ad, views }) => [ad, views]);
  expect(counted.sort()).toEqual(seen.sort());
});
