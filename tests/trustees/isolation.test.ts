// The operator and two of three trustees try to read one ballot. The third is a real process.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as core from '#core/node.js';
import { concat, fromHex, toHex } from '../../protocol/bytes.ts';
import { KEY_DAYS } from '../../protocol/trustee-charter.ts';
import { keysPath } from '../../trustee/keys.ts';
import { FIRST_DAY } from '../support/context.ts';
import { trusteeCli } from './cli.ts';
import { rogueOperator } from './rogue-operator.ts';

let operator = null;
let epoch = null;
let third = null;

beforeAll(async () => {
  operator = await rogueOperator({ accomplices: 2, minBatch: 2, maxBatch: 3 });
  epoch = await operator.newEpoch();
  [third] = operator.trustees;
});
afterAll(() => operator.stop());

async function outcome(ballots, noise = undefined, edit = {}) {
  const answer = await epoch.askShare(ballots, noise ?? (await epoch.noise()), edit);
  return answer.code ?? 'opened';
}

const audit = ({ serial }) => operator.ask({ kind: 'audit', subject: serial });
const keyFile = () => readFileSync(keysPath(third.dir), 'utf8');

/** The ballot with ±K, or K + G, in place of K. A sum for one lean ad is one point. */
async function related({ tag, ...ballot }, how) {
  const rules = { ads: 1, layout: 'lean', trustees: 1, maxBatch: 1, viewSigma: 0, flagSigma: 0 };
  const asSum = (point) => concat([Uint8Array.of(1), point]);
  const key = asSum(tag.subarray(0, 32));
  const base = asSum(fromHex('e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76'));
  const moved = await (how === 'plus G'
    ? core.addSums(rules, [key, base])
    : core.addSums(rules, [asSum(new Uint8Array(32))], [key]));
  return { ...ballot, tag: concat([moved.subarray(1), tag.subarray(32)]) };
}

/** Tries each way at a victim whose ballot is new, and one whose ballot was opened with `used`. */
async function attacks(counted, used) {
  const [victim, filler] = await epoch.ballots(2);
  const noise = await epoch.noise();
  const [own, ...others] = noise;
  const forged = await epoch.forgeNoise(0, own.serial);
  return {
    alone: await outcome([victim], noise),
    twiceInOneBatch: await outcome([victim, victim], noise),
    inASecondBatch: await outcome([counted, filler], noise),
    plusG: await outcome([await related(counted, 'plus G'), filler], noise),
    negated: await outcome([await related(counted, 'negated'), filler], noise),
    noNoise: await outcome([victim, filler], []),
    forgedNoise: await outcome([victim, filler], [forged, ...others]),
    inventedNoise: await outcome([victim, filler], [await epoch.forgeNoise(0), ...others]),
    usedNoise: await outcome([victim, filler], used),
    seedOfUsedNoise: (await audit(used[0])).code,
    // None of the refusals has spent the ballots or the noise.
    honest: await outcome([victim, filler], noise),
  };
}

const REFUSED = {
  alone: 'bad_batch_size',
  twiceInOneBatch: 'repeated_key',
  inASecondBatch: 'ballot_spent',
  plusG: 'bad_tag',
  negated: 'bad_tag',
  noNoise: 'bad_noise',
  forgedNoise: 'bad_noise',
  inventedNoise: 'bad_noise',
  usedNoise: 'noise_spent',
  seedOfUsedNoise: 'noise_spent',
  honest: 'opened',
};

async function openOne() {
  const [ballots, noise] = [await epoch.ballots(2), await epoch.noise()];
  expect(await outcome(ballots, noise)).toBe('opened');
  return [ballots[0], noise];
}

describe('the one honest trustee', () => {
  test('refuses every request that would isolate a ballot', async () => {
    expect(await attacks(...(await openOne()))).toEqual(REFUSED);
  });

  test('refuses them after a crash too', async () => {
    const before = await openOne();
    await third.stop('SIGKILL');
    await third.start();
    expect(await attacks(...before)).toEqual(REFUSED);
  });

  test('gives the same answer to the same request', async () => {
    const [ballots, noise] = [await epoch.ballots(2), await epoch.noise()];
    const first = await epoch.askShare(ballots, noise);
    expect(first.kind).toBe('batch');
    expect((await epoch.askShare(ballots, noise)).share).toBe(first.share);
  });

  test('refuses a batch over the maximum, or with a ballot from the future', async () => {
    const ballots = await epoch.ballots(4);
    expect(await outcome(ballots)).toBe('bad_batch_size');
    const early = await epoch.ballot([], operator.today() + 1);
    expect(await outcome([ballots[0], early])).toBe('future_ballot');
  });

  test('refuses a ballot moved to another day, bucket or manifest', async () => {
    const [victim, filler] = await epoch.ballots(2);
    const noise = await epoch.noise();
    expect(await outcome([{ ...victim, day: victim.day - 1 }, filler], noise)).toBe('bad_tag');
    expect(await outcome([{ ...victim, bucket: 1 }, filler], noise)).toBe('bad_tag');
    const unsigned = { manifest: '00'.repeat(32) };
    expect(await outcome([victim, filler], noise, unsigned)).toBe('unknown_epoch');
    const next = await operator.newEpoch({ firstDay: FIRST_DAY + 10, lastDay: FIRST_DAY + 10 });
    const nextNoise = await next.noise();
    expect((await next.askShare([victim, filler], nextNoise)).code).toBe('bad_tag');
    // The serial and the K are the trustee's own, but it made them for the other epoch.
    const seed = fromHex(JSON.parse(keyFile()).plain.noiseSeeds[nextNoise[0].serial]);
    const moved = await epoch.forgeNoise(0, nextNoise[0].serial, seed);
    expect(await outcome([victim, filler], [moved, ...noise.slice(1)])).toBe('bad_noise');
  });

  test('refuses a request that counts more ballots than it lists', async () => {
    const victim = await epoch.ballot();
    const groups = [{ day: victim.day, bucket: 0, ballots: 2 }];
    expect(await outcome([victim], undefined, { groups })).toBe('bad_length');
    const ballots = await epoch.ballots(2);
    const keys = toHex(core.sha256(concat(ballots.map(({ tag }) => tag.subarray(0, 32)))));
    const proofs = toHex(core.sha256(concat(ballots.map(({ tag }) => tag.subarray(32)))));
    for (const edit of [{ keys: proofs }, { proofs: keys }]) {
      expect(await outcome(ballots, undefined, edit)).toBe('bad_length');
    }
  });

  test("refuses a batch that lacks another trustee's noise, or has a bad tag on it", async () => {
    const [ballots, [own, second, last]] = [await epoch.ballots(2), await epoch.noise()];
    expect(await outcome(ballots, [own, second])).toBe('bad_noise');
    expect(await outcome(ballots, [own, last, second])).toBe('bad_tag');
    expect(await outcome(ballots, [own, second, last])).toBe('opened');
  });

  test('never puts audited noise in a batch, and erases the seed of used noise', async () => {
    const [audited, used] = [await epoch.noise(), await epoch.noise()];
    const ballots = await epoch.ballots(2);
    const { seed } = await audit(audited[0]);
    expect(audited[0].tag.slice(0, 64)).toBe(toHex(core.noiseKey(fromHex(seed))));
    expect(await outcome(ballots, audited)).toBe('noise_spent');
    expect(keyFile()).toContain(used[0].serial);
    expect(await outcome(ballots, used)).toBe('opened');
    expect(keyFile()).not.toContain(used[0].serial);
  });

  test('logs what it opened and refused', async () => {
    await openOne();
    await outcome([await epoch.ballot()]);
    const log = JSON.parse((await trusteeCli(['log', '--dir', third.dir, '--json'])).stdout);
    expect(log.slice(-2)).toMatchObject([
      { event: 'opened', manifest: epoch.id, ballots: 2 },
      { event: 'refused', code: 'bad_batch_size', detail: 'a batch holds 2 to 3 ballots, not 1' },
    ]);
  });

  test('refuses them after a restore from a backup that predates the batch', async () => {
    const backup = join(operator.root, 'backup');
    const [ballots, noise] = [await epoch.ballots(2), await epoch.noise()];
    await trusteeCli(['backup', backup, '--dir', third.dir], operator.env);
    expect(readFileSync(backup, 'utf8')).not.toContain(noise[0].serial);
    operator.setDay(FIRST_DAY + 1);
    const counted = await epoch.ballot();
    expect(await outcome([ballots[0], counted], noise)).toBe('opened');

    await third.stop();
    rmSync(third.dir, { recursive: true });
    await trusteeCli(['restore', backup, '--dir', third.dir], operator.env);
    await third.start();
    operator.setDay(FIRST_DAY + 2);
    expect(await attacks(counted, noise)).toEqual({
      ...REFUSED,
      inASecondBatch: 'before_restore',
      plusG: 'before_restore',
      negated: 'before_restore',
      usedNoise: 'bad_noise',
      seedOfUsedNoise: 'bad_noise',
    });
    const redated = { ...counted, day: operator.today() };
    expect(await outcome([redated, await epoch.ballot()])).toBe('bad_tag');
  });

  test('opens batches until the keys expire, and then erases them', async () => {
    const [seed] = Object.values(JSON.parse(keyFile()).plain.epochSeeds);
    const [last, late] = [await epoch.ballots(2), await epoch.ballots(2)];
    const noise = await epoch.noise();
    operator.setDay(epoch.manifest.lastDay + KEY_DAYS);
    expect(await outcome(last)).toBe('opened');
    expect(keyFile()).toContain(seed);
    operator.setDay(epoch.manifest.lastDay + KEY_DAYS + 1);
    expect(await outcome(late, noise)).toBe('unknown_epoch');
    expect(keyFile()).not.toContain(seed);
    expect(keyFile()).not.toContain(noise[0].serial);
    const { lastDay } = epoch.manifest;
    const again = operator.plan({ firstDay: lastDay, lastDay });
    operator.setDay(lastDay);
    expect((await operator.askKeyShare(again)).code).toBe('overlapping_epoch');
  });
});
