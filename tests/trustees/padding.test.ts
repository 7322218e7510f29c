// The operator surrounds one victim with ballots of its own, which no trustee can tell from real.
import { expect, onTestFinished, test } from 'vitest';
import { COUNTERS, SIGMAS } from '../../protocol/manifest.ts';
import { standardError } from '../../server/tally/error.ts';
import { entry } from './ballots.ts';
import { rogueOperator } from './rogue-operator.ts';

const ADS = 256;

async function padded(terms) {
  const operator = await rogueOperator({ ads: ADS, minBatch: 3, ...terms });
  onTestFinished(operator.stop);
  const epoch = await operator.newEpoch();
  const victim = await epoch.ballot([entry(7, { views: 3, click: 'repeat' })]);
  const truth = new Int32Array(8 * epoch.manifest.rules.ads);
  truth.set([3, 1], 8 * 7);
  return { epoch, batch: [victim, ...(await epoch.ballots(2))], truth };
}

/**
 * The mean square of the errors over its stated value, for the four counters of each σ. From 1,024
 * samples it has a standard deviation of 0.044, so the bounds are over five of those away.
 */
function expectVariance(errors, cells) {
  const stated = standardError(cells);
  for (const sigma of [stated.views, stated.clicks]) {
    const samples = errors.filter((_, index) => stated[COUNTERS[index % 8]] === sigma);
    expect(samples).toHaveLength(4 * ADS);
    const ratio = samples.reduce((sum, error) => sum + error ** 2, 0) / samples.length / sigma ** 2;
    expect(ratio).toBeGreaterThan(0.75);
    expect(ratio).toBeLessThan(1.3);
  }
}

test('under noised, what it reads is off by the stated variance', async () => {
  const { epoch, batch, truth } = await padded({ honest: 2 });
  const read = await epoch.read(batch, await epoch.noise());
  const { rules } = epoch.manifest;
  expect(standardError([rules])).toMatchObject({ views: 32 * Math.SQRT2, clicks: 8 * Math.SQRT2 });
  expectVariance(
    read.map((count, index) => count - truth[index]),
    [rules],
  );
});

test("with two of three trustees helping, the third's noise remains", async () => {
  const { epoch, batch, truth } = await padded({ accomplices: 2 });
  const [first, ...known] = await epoch.noise();
  const [second] = await epoch.noise();
  // The accomplices put the same noise in a batch of empty ballots, so that theirs cancels.
  const read = await epoch.read(batch, [first, ...known]);
  const blank = await epoch.read(await epoch.ballots(3), [second, ...known]);
  const alone = { ...epoch.manifest.rules, trustees: 1 };
  expectVariance(
    read.map((count, index) => count - blank[index] - truth[index]),
    [alone, alone],
  );
});

test('under exact, it reads the victim exactly, as the threat model warns', async () => {
  const { epoch, batch, truth } = await padded({ ads: 8, ...SIGMAS.exact });
  expect(await epoch.read(batch, [])).toEqual(truth);
});
