import { describe, expect, test } from 'vitest';
import { addon, fromHex, readVector, wasm } from '../support/cores.ts';

const vectors = readVector('ballot');
const { entry } = vectors;
const header = {
  ...vectors.header,
  manifestId: fromHex(vectors.header.manifestId),
  binding: fromHex(vectors.header.binding),
};
const cases = vectors.cases.map((vector) => ({
  ...vector,
  keys: fromHex(vector.keys),
  secret: fromHex(vector.secret),
  ballot: fromHex(vector.ballot),
}));
const cores = [
  { name: 'the addon', core: addon },
  { name: 'WASM', core: wasm },
];

async function slicesOf(core, { rules, keys, secret }) {
  const { padSlices } = core.ballotShape(rules);
  return Promise.all(
    Array.from({ length: padSlices }, (_, index) => core.padSlice(rules, keys, secret, index)),
  );
}

async function verify({ rules, keys }, ballots) {
  return (await addon.BallotVerifier.load(rules, header.manifestId, keys)).verify(ballots);
}

describe.each(cases)('the frozen $rules.layout ballot', (vector) => {
  const { rules, keys, secret, ballot } = vector;

  test('is accepted by the addon, with its frozen tag and sum', async () => {
    expect(await verify(vector, [ballot])).toEqual({
      verdicts: [{ tag: fromHex(vector.tag) }],
      sum: fromHex(vector.sum),
    });
    expect(addon.ballotSum(rules, ballot)).toEqual(fromHex(vector.sum));
    expect(addon.readBallotHeader(ballot)).toEqual(header);
  });

  test.each(cores)('has its pad and ciphertexts made again by $name', async ({ core }) => {
    const slices = await slicesOf(core, vector);
    expect(slices.map(addon.sha256)).toEqual(vector.padSliceHashes.map(fromHex));

    const sealed = await core.sealBallot(rules, keys, secret, Buffer.concat(slices), header, [
      entry,
    ]);
    expect(core.ballotShape(rules)).toMatchObject({
      ballotBytes: ballot.length,
      keyBytes: keys.length,
    });
    // The secret fixes the ciphertexts. The proof takes fresh randomness.
    expect(sealed).not.toEqual(ballot);
    expect((await verify(vector, [sealed])).sum).toEqual(fromHex(vector.sum));
  });
});

test('WASM seals 32 entries over a pad of many slices, and a trustee opens them', async () => {
  const rules = { ...cases[1].rules, ads: 333, trustees: 1, viewSigma: 0, flagSigma: 0 };
  const seed = addon.newSeed();
  const share = await addon.makeKeyShare(rules, header.manifestId, header.binding, seed);
  const keys = await addon.combineKeyShares(rules, [share]);
  const secret = wasm.newPadSecret();
  const pad = Buffer.concat(await slicesOf(wasm, { rules, keys, secret }));
  const entries = Array.from({ length: 32 }, (_, j) => ({ ...entry, slot: 332 - 10 * j }));

  const ballot = wasm.sealBallot(rules, keys, secret, pad, header, entries);
  const { verdicts, sum } = await verify({ rules, keys }, [ballot]);
  const batch = { groups: [{ ...header, tags: verdicts[0].tag }], noise: [] };
  const opening = await addon.makeDecryptionShare(rules, header.manifestId, seed, share, batch);

  const expected = new Int32Array(8 * rules.ads);
  for (const { slot } of entries) expected.set([2, 1, 1, 1, 1, 0, 0, 1], 8 * slot);
  expect(await addon.openBatch(rules, sum, [opening], 1)).toEqual(expected);
});

test('each bad ballot gets its own code and leaves the sum alone', async () => {
  const [vector] = cases;
  const altered = (place, bits) => vector.ballot.with(place, vector.ballot.at(place) ^ bits);
  const bad = [
    vector.ballot.slice(1),
    altered(0, 2),
    altered(1, 1),
    altered(-1, 128),
    altered(-32, 1),
  ];

  const { verdicts, sum } = await verify(vector, [...bad, vector.ballot]);
  expect(verdicts.map(({ code }) => code)).toEqual([
    'bad_length',
    'unknown_version',
    'wrong_manifest',
    'bad_encoding',
    'bad_proof',
    undefined,
  ]);
  expect(sum).toEqual(fromHex(vector.sum));
});

test('sums add and subtract, and no ballots make the empty sum', async () => {
  const [vector] = cases;
  const [one, two] = [
    fromHex(vector.sum),
    (await verify(vector, [vector.ballot, vector.ballot])).sum,
  ];
  expect(await addon.addSums(vector.rules, [one, one])).toEqual(two);
  expect(await addon.addSums(vector.rules, [two], [one])).toEqual(one);
  expect(await addon.addSums(vector.rules, [])).toEqual((await verify(vector, [])).sum);
  await expect(addon.addSums(vector.rules, [one.slice(0, -1)])).rejects.toMatchObject({
    code: 'bad_length',
  });
});

test.each(cores)('$name names what is wrong with its input', async ({ core }) => {
  const [vector] = cases;
  const good = { ...vector, pad: Buffer.concat(await slicesOf(addon, vector)), header, entry };
  const refusals = [
    ['bad_rules', { rules: { ...vector.rules, ads: 5.5 } }],
    ['bad_rules', { rules: { ...vector.rules, ads: 2 ** 32 + 5 } }],
    ['bad_rules', { rules: { ...vector.rules, layout: 'huge' } }],
    ['bad_entries', { entry: { ...entry, slot: -1 } }],
    ['bad_entries', { entry: { ...entry, slot: Number.NaN } }],
    ['bad_entries', { entry: { ...entry, views: 257 } }],
    ['bad_entries', { entry: { ...entry, click: 'twice' } }],
    ['bad_header', { header: { ...header, day: -1 } }],
    ['bad_length', { header: { ...header, binding: new Uint8Array(31) } }],
    ['bad_length', { keys: vector.keys.slice(32) }],
    ['bad_pad', { secret: core.newPadSecret() }],
    ['unknown_version', { secret: vector.secret.with(0, 2) }],
  ];
  for (const [code, change] of refusals) {
    const { rules, keys, secret, pad, header, entry } = { ...good, ...change };
    const seal = async () => core.sealBallot(rules, keys, secret, pad, header, [entry]);
    await expect(seal(), JSON.stringify(change)).rejects.toMatchObject({ code });
  }
});
