import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { addon, fromHex, readVector, wasm } from '../support/cores.ts';

const vectors = readVector('pir');
const HASH = new Uint8Array(32).fill(0xca);
const SMALL = { shardSize: 128, symbols: 128, blocks: 1 };

const shake = (text, outputLength) =>
  createHash('shake128', { outputLength }).update(text).digest();
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');
const codeOf = (work) =>
  Promise.resolve()
    .then(work)
    .then(
      () => 'accepted',
      ({ code }) => code,
    );

function creative(params, shard, index) {
  const length = (131 * shard + 17 * index) % (addon.pirShape(params).recordBytes + 1);
  return shake(`record ${shard} ${index}`, length);
}

/** The catalog that the vector file describes. */
async function frozenServer({ params, seeds }) {
  const { groups: count, shardsPerGroup } = addon.pirShape(params);
  const groups = [];
  for (let group = 0; group < count; group++) {
    const records = Array.from({ length: shardsPerGroup * params.shardSize }, (_, place) => {
      const shard = group * shardsPerGroup + (place % shardsPerGroup);
      const index = Math.floor(place / shardsPerGroup);
      return { shard, index, bytes: creative(params, shard, index) };
    });
    const seed = fromHex(seeds).subarray(32 * group, 32 * group + 32);
    groups.push(await addon.PirGroup.build(params, group, seed, records));
  }
  return {
    masks: Buffer.concat(groups.map((group) => group.mask())),
    answer: async (request) =>
      Buffer.concat((await Promise.all(groups.map((group) => group.answer([request])))).flat()),
  };
}

test.each(vectors.server)(
  'the addon gives the frozen masks and answer for $params',
  async (frozen) => {
    const server = await frozenServer(frozen);
    const request = shake('request', addon.pirShape(frozen.params).requestBytes).map(
      (byte) => byte & 0x55,
    );
    request[0] = 1;
    expect(digest(server.masks)).toBe(frozen.masksSha256);
    expect(digest(await server.answer(request))).toBe(frozen.answerSha256);
  },
);

describe.each([
  ['WASM', wasm],
  ['the addon', addon],
])('%s', (_, core) => {
  test('decodes the frozen answer', async () => {
    const { params, secret, choices, seeds, answer, recordsSha256 } = vectors.device;
    const { masks } = await frozenServer(vectors.device);
    const records = await core.pirDecode(
      params,
      fromHex(secret),
      Int32Array.from(choices),
      fromHex(seeds),
      masks,
      fromHex(answer),
    );
    expect(records.map((record) => record && digest(record))).toEqual(recordsSha256);
  });

  test.each(vectors.server.slice(1))('fetches padded records from $params', async (frozen) => {
    const { params, seeds } = frozen;
    const shape = core.pirShape(params);
    const server = await frozenServer(frozen);
    const choices = Int32Array.from({ length: shape.shards }, (_, shard) =>
      shard === 2 ? -1 : (params.shardSize - 1) >> shard,
    );

    const { request, secret } = await core.pirRequest(params, HASH, choices);
    expect(addon.pirCheckRequest(params, request)).toEqual(HASH);
    const answer = await server.answer(request);
    expect([request.length, answer.length, server.masks.length]).toEqual([
      shape.requestBytes,
      shape.answerBytes,
      shape.groups * shape.maskBytes,
    ]);

    const records = await core.pirDecode(
      params,
      secret,
      choices,
      fromHex(seeds),
      server.masks,
      answer,
    );
    const padded = (index, shard) =>
      Buffer.concat([creative(params, shard, index)], shape.recordBytes);
    expect(records.map((record) => record && digest(record))).toEqual(
      [...choices].map((index, shard) => (index < 0 ? null : digest(padded(index, shard)))),
    );
  });

  test('draws a new secret for each request', async () => {
    const ask = () => core.pirRequest(SMALL, HASH, new Int32Array(32));
    const [first, second] = [await ask(), await ask()];
    expect(digest(first.secret)).not.toBe(digest(second.secret));
    expect(digest(first.request)).not.toBe(digest(second.request));
  });

  test('refuses bad input with a code', async () => {
    const choices = new Int32Array(32);
    const { secret } = await core.pirRequest(SMALL, HASH, choices);
    const decode = (secret, answerBytes) =>
      core.pirDecode(
        SMALL,
        secret,
        choices,
        HASH,
        new Uint8Array(16_896),
        new Uint8Array(answerBytes),
      );
    for (const [work, code] of [
      [() => core.pirShape({ ...SMALL, shardSize: 8192 }), 'bad_pir_params'],
      [() => core.pirShape({ ...SMALL, blocks: -1 }), 'bad_pir_params'],
      [() => core.pirShape({ ...SMALL, blocks: 2 ** 32 + 1 }), 'bad_pir_params'],
      [() => core.pirShape({ ...SMALL, symbols: 128.5 }), 'bad_pir_params'],
      [() => core.pirRequest(SMALL, HASH, choices.with(5, 128)), 'bad_choice'],
      [() => core.pirRequest(SMALL, HASH.subarray(1), choices), 'bad_length'],
      [() => decode(secret, 12_800), 'accepted'],
      [() => decode(secret, 12_799), 'bad_length'],
      [() => decode(secret.with(0, 2), 12_800), 'unknown_version'],
    ]) {
      expect(await codeOf(work), String(work)).toBe(code);
    }
  });
});

test('a released group finishes the answer under way, and refuses the next', async () => {
  const group = await addon.PirGroup.build(SMALL, 0, HASH, []);
  const { request } = await addon.pirRequest(SMALL, HASH, new Int32Array(32));
  const [before] = await group.answer([request]);
  const underWay = group.answer([request]);
  group.release();
  expect((await underWay).map(digest)).toEqual([digest(before)]);
  expect(await codeOf(() => group.answer([request]))).toBe('released');
});

test('browsers get none of the server', () => {
  expect(
    Object.keys(wasm)
      .filter((name) => /^pir/i.test(name))
      .sort(),
  ).toEqual(['pirDecode', 'pirRequest', 'pirShape']);
});
