import { expect, test } from 'vitest';
import { concat } from '../../protocol/bytes.ts';
import { ad, ONE_GROUP, pirServer, refusal, standIn, TWO_GROUPS } from './stand-in.ts';

const [tea, maps, kites, boats] = [
  ad(0, 0, 'tea'),
  ad(20, 255, 'maps'),
  ad(15, 64, 'kites'),
  ad(31, 1, 'boats'),
];

test('a request gets its ads from every group, and each pack is downloaded once', async () => {
  const server = await standIn();
  const catalog = await server.publish(TWO_GROUPS, [tea, maps, kites, boats]);
  const pir = await pirServer(server);

  expect(await pir.fetchTexts(catalog, tea, maps, kites, boats)).toEqual([
    'tea',
    'maps',
    'kites',
    'boats',
  ]);
  expect(server.downloads).toEqual([catalog.hash, ...catalog.pages, ...catalog.packs]);
});

test('the answers of several parts join into the whole answer, though one part has no group', async () => {
  const server = await standIn();
  const catalog = await server.publish(TWO_GROUPS, [tea, maps]);
  const parts = await Promise.all(
    [1, 2, 3].map((part) => pirServer(server, { part: { part, of: 3 } })),
  );

  const { request, read } = await catalog.ask(tea, maps);
  const answers = await Promise.all(parts.map((pir) => pir.answer(request)));
  expect(await read(concat(answers))).toEqual(['tea', 'maps']);
  expect(await Promise.all(parts.map((pir) => pir.metric('groups')))).toEqual([1, 1, 0]);
});

test('a request for a new catalog brings it in at once, and only the changed group is built', async () => {
  const server = await standIn();
  const old = await server.publish(TWO_GROUPS, [tea, kites, maps]);
  const pir = await pirServer(server);
  await pir.untilMetric('ready', 1);
  server.downloads.length = 0;

  const current = await server.publish(TWO_GROUPS, [tea, kites, maps, boats]);
  expect(await pir.fetchTexts(current, tea, boats)).toEqual(['tea', 'boats']);
  expect([await pir.metric('groups_built_total'), await pir.metric('groups')]).toEqual([3, 2]);
  expect(server.downloads).toEqual([current.hash, ...current.pages, current.packs[1]]);
  expect(await refusal(pir.post((await old.ask(tea)).request))).toMatchObject({
    status: 409,
    code: 'stale_catalog',
  });
});

test('during a swap the old group is already gone, and other editions are served', async () => {
  const server = await standIn();
  await server.publish(ONE_GROUP, [tea]);
  const other = await server.publish(ONE_GROUP, [boats], { edition: 1 });
  const pir = await pirServer(server, { patienceMs: 1 });
  await pir.untilMetric('groups', 2);

  const next = await server.publish(ONE_GROUP, [kites]);
  const release = server.hold(next.packs[0]);
  expect(await refusal(pir.post((await next.ask(kites)).request))).toMatchObject({
    status: 503,
    code: 'not_ready',
    retryAfter: '5',
  });
  await pir.untilMetric('groups', 1);
  expect(await pir.fetchTexts(other, boats)).toEqual(['boats']);
  expect((await pir.get('/readyz')).status).toBe(503);

  release();
  await pir.untilMetric('ready', 1);
  expect(await pir.fetchTexts(next, kites)).toEqual(['kites']);
});

test('a catalog that is replaced while it loads gives way to its successor', async () => {
  const server = await standIn();
  const pir = await pirServer(server);
  const first = await server.publish(TWO_GROUPS, [tea, maps]);
  const release = server.hold(first.packs[0]);
  const waiting = pir.post((await first.ask(tea)).request);
  await expect.poll(() => server.downloads, { timeout: 60_000 }).toContain(first.packs[0]);

  const second = await server.publish(ONE_GROUP, [boats]);
  const texts = pir.fetchTexts(second, boats);
  expect((await refusal(waiting)).code).toBe('stale_catalog');
  release();
  expect(await texts).toEqual(['boats']);
  expect(await pir.metric('groups')).toBe(1);
});

test('polling picks up editions and releases those that leave the directory', async () => {
  const server = await standIn();
  const pir = await pirServer(server, { pollMs: 20 });
  await server.publish(ONE_GROUP, [tea]);
  await server.publish(TWO_GROUPS, [maps], { edition: 1 });
  await pir.untilMetric('groups', 3);

  server.editions.delete(1);
  await pir.untilMetric('groups', 1);
});

test('while the server is away, built catalogs are served and others are not called stale', async () => {
  const server = await standIn();
  const built = await server.publish(ONE_GROUP, [tea]);
  const pir = await pirServer(server);
  await pir.untilMetric('ready', 1);

  const unseen = await server.publish(ONE_GROUP, [boats], { edition: 1 });
  server.down = true;
  expect(await refusal(pir.post((await unseen.ask(boats)).request))).toMatchObject({
    code: 'not_ready',
    detail: expect.stringContaining('502'),
  });
  expect(await pir.fetchTexts(built, tea)).toEqual(['tea']);
  server.down = false;
  expect(await pir.fetchTexts(unseen, boats)).toEqual(['boats']);
});

test.each([
  ['altered', Buffer.from('TEA'), 'another hash'],
  ['too long', Buffer.from('tea and more'), 'over its limit of 3 bytes'],
])('a pack that arrives %s is refused, and asked for again', async (_, spoiled, cause) => {
  const server = await standIn();
  const catalog = await server.publish(ONE_GROUP, [tea]);
  server.files.set(catalog.packs[0], spoiled);
  const pir = await pirServer(server, { pollMs: 200 });
  await expect
    .poll(async () => (await refusal(pir.get('/readyz'))).detail, { timeout: 60_000 })
    .toContain(cause);

  server.files.set(catalog.packs[0], tea.bytes);
  await pir.untilMetric('ready', 1);
});

test.each([
  [
    'a false mask',
    ({ delivery }) => Object.assign(delivery.groups[0], { mask: 'ab'.repeat(32) }),
    "does not give the catalog's mask",
  ],
  [
    'a moved record',
    ({ ads }) => Object.assign(ads[0].creative.record, { index: 9 }),
    "does not give the catalog's mask",
  ],
  [
    'a record outside its pack',
    ({ ads }) => Object.assign(ads[0].creative, { offset: 1 }),
    'is outside',
  ],
  [
    'a record outside the shards',
    ({ ads }) => Object.assign(ads[0].creative.record, { shard: 32 }),
    'is outside',
  ],
  ['a missing group', ({ delivery }) => delivery.groups.pop(), 'lists 0 groups'],
  [
    'shards that are too large',
    ({ delivery }) => Object.assign(delivery, { params: { ...ONE_GROUP, shardSize: 8192 } }),
    'shard size',
  ],
  ['a newer version', (catalog) => Object.assign(catalog, { version: 2 }), 'version 2'],
])('a catalog with %s is not served, and does not hold up the others', async (_, alter, cause) => {
  const server = await standIn();
  const bad = await server.publish(ONE_GROUP, [tea], { alter });
  const good = await server.publish(ONE_GROUP, [boats], { edition: 1 });
  const pir = await pirServer(server, { pollMs: 10 });

  expect(await refusal(pir.post((await bad.ask(tea)).request))).toMatchObject({
    code: 'not_ready',
    detail: expect.stringContaining(cause),
  });
  expect(await pir.fetchTexts(good, boats)).toEqual(['boats']);
  expect(await pir.metric('groups')).toBe(1);
  expect(server.downloads.filter((hash) => hash === bad.hash)).toHaveLength(1);
});

test('an edition that turns to bundles frees its groups and takes no requests', async () => {
  const server = await standIn();
  await server.publish(ONE_GROUP, [tea]);
  const pir = await pirServer(server);
  await pir.untilMetric('groups', 1);

  const alter = (catalog) => Object.assign(catalog, { delivery: { mode: 'bundle' } });
  const { request } = await (await server.publish(ONE_GROUP, [tea], { alter })).ask(tea);
  expect((await refusal(pir.post(request.subarray(0, 100)))).detail).toContain('bundle');
  expect([await pir.metric('groups'), await pir.metric('ready')]).toEqual([0, 1]);
});
