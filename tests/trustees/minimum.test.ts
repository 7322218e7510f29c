// Dishonest devices try to bring a real network's batch up to its minimum of 100.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { GRACE_DAYS } from '../../protocol/manifest.ts';
import { encodeUpload } from '../../protocol/upload.ts';
import { inChunks } from '../../server/store/chunks.ts';
import { withSession } from '../../trustee/session.ts';
import { times } from '../support/ballots.ts';
import { FIRST_DAY } from '../support/context.ts';
import { countOf } from '../support/door.ts';
import { cast, currentEpoch, entry, makeUpload, newToken, seal, upload } from './ballots.ts';
import { tallyNetwork } from './network.ts';

let network = null;
beforeAll(async () => {
  network = await tallyNetwork({
    trustees: 1,
    privacy: { minBatch: 100, layout: 'lean' },
    epochs: { days: 1, leadDays: 0 },
  });
  await network.addAds();
  await network.settle();
});
afterAll(() => network.stop());

async function verdicts(uploads) {
  const send = (bytes) =>
    upload(network, bytes).then(
      () => 'accepted',
      ({ code }) => code,
    );
  // In racing pairs: a server answers `busy` to a third upload with the same token.
  const codes = [];
  for (const pair of inChunks(uploads, 2)) codes.push(...(await Promise.all(pair.map(send))));
  return countOf(codes);
}

/** It moves the clock past today's epoch, so each test has an epoch of its own. */
async function expectOneBallotShut() {
  const { id, manifest } = await currentEpoch(network.context);
  const batches = async () => (await network.batches()).filter((batch) => batch.manifest === id);
  await network.settle();
  expect(await batches()).toMatchObject([{ ballots: 1, state: 'open' }]);
  network.setDay(manifest.lastDay - FIRST_DAY + GRACE_DAYS + 1);
  await network.settle();
  expect(await batches()).toMatchObject([{ ballots: 1, state: 'unopened' }]);
  const opened = async ({ store }) => store.openingsAfter(0);
  expect(await withSession(network.trustees[0].dir, { readOnly: true }, opened)).toEqual([]);
}

test('a batch of 99 bad ballots and one good one stays shut', async () => {
  const epoch = await currentEpoch(network.context);
  const day = epoch.manifest.firstDay;
  const binding = Buffer.alloc(32, 0xb1);
  const ballot = Buffer.from(await seal(epoch, day, [], { binding }));
  // Each has a good token, and a header to match. The proof was made for another header.
  const bad = await times(99, async () => {
    const [token, payload] = [await newToken(network), Buffer.from(ballot)];
    payload.set(token.subarray(0, 32), ballot.indexOf(binding));
    return encodeUpload({ manifest: epoch.id, day, token, payload });
  });
  expect(await verdicts(bad)).toEqual({ bad_proof: 99 });
  await cast(network, [entry(0)]);
  await expectOneBallotShut();
});

test('a batch of 100 valid ballots made with one token stays shut', async () => {
  const token = await newToken(network);
  const uploads = await times(100, () => makeUpload(network, [entry(0)], token));
  expect(await verdicts(uploads)).toEqual({ accepted: 1, token_spent: 99 });
  await expectOneBallotShut();
});
