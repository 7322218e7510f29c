import { describe, expect, it } from 'vitest';
import * as core from '#core/node.js';
import { fromHex, readVector } from '../support/cores.js';

const manifestId = new Uint8Array(32).fill(7);
const context = new Uint8Array(32).fill(1);
const [day, bucket] = [20_000, 3];
const exact = { ads: 64, layout: 'full', trustees: 2, maxBatch: 100, viewSigma: 0, flagSigma: 0 };
const noised = { ...exact, viewSigma: 32, flagSigma: 8 };
const entry = {
  slot: 5,
  views: 3,
  firstView: true,
  reason: 'search',
  click: 'first',
  conversion: 'repeat',
};
const counts = [3, 1, 1, 1, 1, 0, 0, 1];

/** Two trustees, and one real ballot that the server has verified. */
async function network(rules: core.Rules) {
  const trustee = async () => {
    const [signer, seed] = [core.signingPublicKey(core.newSigningKey()), core.newSeed()];
    return { signer, seed, keyShare: await core.makeKeyShare(rules, context, signer, seed) };
  };
  const trustees = [await trustee(), await trustee()] as const;
  const keyShares = trustees.map(({ keyShare }) => keyShare);
  const keys = await core.combineKeyShares(rules, keyShares);

  const secret = core.newPadSecret();
  const slices = Array.from({ length: core.ballotShape(rules).padSlices }, (_, index) =>
    core.padSlice(rules, keys, secret, index),
  );
  const pad = Buffer.concat(await Promise.all(slices));
  const header = { manifestId, day, bucket, binding: new Uint8Array(32) };
  const ballot = await core.sealBallot(rules, keys, secret, pad, header, [entry]);
  const verifier = await core.BallotVerifier.load(rules, manifestId, keys);
  const { verdicts, sum } = await verifier.verify([ballot]);
  const group = { day, bucket, tags: verdicts[0]?.tag ?? new Uint8Array() };

  const answer = (batch: core.BatchTags) =>
    Promise.all(
      trustees.map(({ seed, keyShare }) =>
        core.makeDecryptionShare(rules, manifestId, seed, keyShare, batch),
      ),
    );
  return { trustees, keys, sum, group, answer };
}

const refused = (work: Promise<unknown>, code: string) =>
  expect(work).rejects.toMatchObject({ code });

describe('trustees in the addon', () => {
  it('give the frozen shares, noise and totals', async () => {
    const { rules, ballot, ...vector } = readVector('trustees');
    const [id, plan, keys] = [
      fromHex(vector.manifestId),
      fromHex(vector.context),
      fromHex(vector.keys),
    ];
    const column = (name: string): Uint8Array[] =>
      vector.trustees.map((own: Record<string, string>) => fromHex(own[name] ?? ''));
    expect(await core.combineKeyShares(rules, column('keyShare'))).toEqual(keys);

    const noise = column('serial').map((serial, trustee) => ({
      trustee,
      serial,
      tag: fromHex(vector.trustees[trustee].noiseTag),
    }));
    const groups = [{ day: ballot.day, bucket: ballot.bucket, tags: fromHex(ballot.tag) }];
    for (const { trustee, serial, tag } of noise) {
      const own = vector.trustees[trustee];
      const seed = fromHex(own.seed);
      const keyShare = await core.makeKeyShare(rules, plan, fromHex(own.signer), seed);
      expect(keyShare).toEqual(fromHex(own.keyShare));
      expect(
        await core.makeNoiseBallot(rules, id, keys, trustee, serial, fromHex(own.noiseSeed)),
      ).toEqual({ tag, sum: fromHex(own.noiseSum) });
      expect(await core.makeDecryptionShare(rules, id, seed, keyShare, { groups, noise })).toEqual(
        fromHex(own.share),
      );
    }
    const sum = await core.addSums(rules, [fromHex(ballot.sum), ...column('noiseSum')]);
    expect([...(await core.openBatch(rules, sum, column('share'), 1))]).toEqual(vector.totals);
  });

  it('open a real ballot to its exact counts, which anyone can check', async () => {
    const { sum, group, answer } = await network(exact);
    const shares = await answer({ groups: [group], noise: [] });
    const totals = await core.openBatch(exact, sum, shares, 1);
    const expected = new Int32Array(8 * exact.ads);
    expected.set(counts, 8 * entry.slot);
    expect(totals).toEqual(expected);
    await core.checkTotals(exact, sum, shares, totals);

    // An advertiser sees only its own slot.
    const masked = core.maskSum(exact, sum, [entry.slot]);
    await core.checkTotals(exact, masked, shares, totals, [entry.slot]);
    await refused(core.checkTotals(exact, masked, shares, totals, [0]), 'bad_totals');

    totals[8 * entry.slot] = 2;
    await refused(core.checkTotals(exact, sum, shares, totals), 'bad_totals');
    await refused(core.checkTotals(exact, sum, shares, totals.subarray(1)), 'bad_totals');
    await refused(core.openBatch(exact, sum, shares.slice(1), 1), 'bad_share');
    await refused(core.openBatch(exact, sum, shares, 101), 'bad_batch');
  });

  it('blur a batch with noise that passes an audit and cannot be left out', async () => {
    const { keys, sum, group, answer } = await network(noised);
    const noise = [];
    for (const trustee of [0, 1]) {
      const [serial, seed] = [core.newSeed().subarray(16), core.newSeed()];
      const terms = [noised, manifestId, keys, trustee, serial] as const;
      const made = await core.makeNoiseBallot(...terms, seed);
      expect(made.tag.subarray(0, 32)).toEqual(core.noiseKey(seed));
      await core.auditNoiseBallot(...terms, seed, made.tag, made.sum);
      await refused(core.auditNoiseBallot(...terms, seed, made.tag, sum), 'bad_noise');
      noise.push({ trustee, serial, ...made });
    }
    await core.checkBatchTags(manifestId, { groups: [], noise });

    const shares = await answer({ groups: [group], noise });
    const whole = await core.addSums(noised, [sum, ...noise.map((own) => own.sum)]);
    const totals = await core.openBatch(noised, whole, shares, 1);
    await core.checkTotals(noised, whole, shares, totals);
    expect(totals.filter((count) => count < 0).length).toBeGreaterThan(150);
    await refused(core.openBatch(noised, sum, shares, 1), 'corrupt_batch');
  });

  it('are refused, each with its own code, when shares or tags are wrong', async () => {
    const { trustees, group, answer } = await network(exact);
    const [{ signer, seed, keyShare }, other] = trustees;
    await core.checkKeyShare(exact, context, signer, keyShare);
    await refused(core.checkKeyShare(exact, context, other.signer, keyShare), 'bad_key_share');

    const batch = { groups: [group], noise: [] };
    const share = await core.makeDecryptionShare(exact, manifestId, seed, keyShare, batch);
    const check = (keys: Uint8Array) =>
      core.checkDecryptionShare(exact, manifestId, keys, batch, share);
    await check(keyShare);
    await refused(check(other.keyShare), 'bad_share');

    for (const [groups, code] of [
      [[group, group], 'repeated_key'],
      [[{ ...group, bucket: 4 }], 'bad_tag'],
      [[{ ...group, tags: group.tags.subarray(1) }], 'bad_length'],
      [[], 'bad_batch'],
    ] satisfies [core.TagGroup[], string][]) {
      await refused(core.checkBatchTags(manifestId, { groups, noise: [] }), code);
      await refused(answer({ groups, noise: [] }), code);
    }
  });
});
