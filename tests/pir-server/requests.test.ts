import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createPasses } from '../../pir-server/passes.ts';
import { PIR_ROUTES } from '../../protocol/pir.ts';
import { ad, ONE_GROUP, pirServer, refusal, standIn } from './stand-in.ts';

const ads = Array.from({ length: 6 }, (_, shard) => ad(shard, 100 + shard, `ad ${shard}`));

async function serving(settings) {
  const server = await standIn();
  const catalog = await server.publish(ONE_GROUP, ads);
  const pir = await pirServer(server, settings);
  await pir.untilMetric('ready', 1);
  return { server, catalog, pir, request: (await catalog.ask(ads[0])).request };
}

/** States a length and sends only the start of the body. */
function begin(pir, length, start) {
  const headers = length === null ? {} : { 'content-length': length };
  const sending = httpRequest(pir.url + PIR_ROUTES.answers, { method: 'POST', headers });
  sending.on('error', () => {}).write(start);
  onTestFinished(() => sending.destroy());
  return sending;
}

async function problemOf(sending) {
  const [response] = await once(sending, 'response');
  return json(response);
}

test('a request of the wrong size or version is refused before its body is sent', async () => {
  const { pir, request } = await serving();
  const header = request.subarray(0, 33);
  for (const [length, start, code] of [
    [request.length - 1, header, 'bad_length'],
    [request.length + 1, header, 'bad_length'],
    [2 ** 30, header, 'too_large'],
    [32, header.subarray(0, 1), 'bad_length'],
    [null, header, 'bad_length'],
    [request.length, header.with(0, 2), 'unknown_version'],
  ]) {
    expect(await problemOf(begin(pir, length, start))).toMatchObject({ code });
  }
  expect(await pir.metric('requests_total{outcome="bad_length"}')).toBe(4);
});

test('a header that arrives in pieces is put together', async () => {
  const { pir, request } = await serving();
  const sending = begin(pir, request.length, request.subarray(0, 10));
  await pir.untilMetric('requests_in_hand', 1);
  const [response] = await once(sending.end(request.subarray(10)), 'response');
  expect(Buffer.concat(await response.toArray()).equals(await pir.answer(request))).toBe(true);
});

test('a residue out of range is refused, and spoils no request that came with it', async () => {
  const { pir, catalog, request } = await serving();
  const [texts, refused] = await Promise.all([
    Promise.all(ads.map((wanted) => pir.fetchTexts(catalog, wanted))),
    refusal(pir.post(request.fill(0xff, -4))),
  ]);
  expect(refused).toMatchObject({ status: 400, code: 'bad_encoding' });
  expect(texts.flat()).toEqual(ads.map(({ bytes }) => bytes.toString()));
});

test('a full queue answers 503 with Retry-After, and senders who leave give their places back', async () => {
  const { pir, catalog, request } = await serving({ queue: 2 });
  const stalled = [10, 1000].map((sent) => begin(pir, request.length, request.subarray(0, sent)));
  await pir.untilMetric('requests_in_hand', 2);
  expect(await refusal(pir.post(request))).toMatchObject({
    status: 503,
    code: 'busy',
    retryAfter: '1',
  });

  for (const sending of stalled) sending.destroy();
  await pir.untilMetric('requests_in_hand', 0);
  expect(await pir.fetchTexts(catalog, ads[1])).toEqual(['ad 1']);
});

test('requests that wait for a build take at most half of the queue', async () => {
  const { server, pir, catalog } = await serving({ queue: 2 });
  const kites = ad(0, 0, 'kites');
  const building = await server.publish(ONE_GROUP, [kites], { edition: 1 });
  const release = server.hold(building.packs[0]);
  const first = pir.fetchTexts(building, kites);
  await pir.untilMetric('requests_in_hand', 1);

  expect((await refusal(pir.post((await building.ask(kites)).request))).code).toBe('not_ready');
  expect(await pir.fetchTexts(catalog, ads[2])).toEqual(['ad 2']);
  release();
  expect(await first).toEqual(['kites']);
});

test('waiting requests share a pass with those of their database, oldest first', async () => {
  const passes = [];
  const database = (name) => ({
    async answer(requests) {
      passes.push([name, ...requests]);
      if (name === 'broken') throw new Error('no memory');
      return requests.map((request) => `answer ${request}`);
    },
  });
  const [a, b, broken] = ['a', 'b', 'broken'].map(database);
  const enqueue = createPasses(() => {});
  const many = Array.from({ length: 17 }, (_, turn) => 10 + turn);

  const outcomes = await Promise.all([
    enqueue(a, 0, () => true),
    enqueue(b, 1, () => true),
    enqueue(broken, 2, () => true).catch(({ message }) => message),
    enqueue(b, 3, () => false),
    enqueue(b, 4, () => true),
    ...many.map((request) => enqueue(a, request, () => true)),
  ]);
  expect(passes).toEqual([
    ['a', 0],
    ['b', 1, 4],
    ['broken', 2],
    ['a', ...many.slice(0, 16)],
    ['a', 26],
  ]);
  expect(outcomes.slice(0, 6)).toEqual([
    'answer 0',
    'answer 1',
    'no memory',
    undefined,
    'answer 4',
    'answer 10',
  ]);
});
