// The jobs that make epochs and open batches, raced as replicas would race them.
import { expect, test } from 'vitest';
import { closeBatches } from '../../server/ballots/closing.ts';
import { auditBundle } from '../../server/tally/bundle.ts';
import { epochStatus, trusteeStatus } from '../../server/tally/status.ts';
import { verifyBundle } from '../../server/tally/verify.ts';
import { times } from '../support/ballots.ts';
import { ENGINES } from '../support/context.ts';
import { cast } from './ballots.ts';
import { deskNetwork } from './desk.ts';

test.each(ENGINES)('on %s, each batch gets its own noise and one set of totals', async (engine) => {
  const privacy = { profile: 'noised', maxBatch: 1 };
  const network = await deskNetwork(
    { replicas: 3, privacy, noise: { stock: 2, auditRate: 0.3 } },
    engine,
  );
  const { context } = network;
  const { now, store } = context;
  expect(await network.settle()).toEqual([]);
  await times(3, () => cast(network, []));
  await closeBatches(context);
  expect(await network.settle()).toEqual([]);

  const [{ batches }, ...others] = await epochStatus(context);
  expect(others).toEqual([]);
  expect(batches.map(({ state }) => state)).toEqual(['final', 'final', 'final']);
  const bundles = await Promise.all(batches.map(({ id }) => auditBundle(context, id, null)));
  expect(new Set(bundles.map(({ noise }) => noise[0].body)).size).toBe(3);
  for (const [index, bundle] of bundles.entries()) {
    const { totals } = await verifyBundle(bundle, {});
    const counted = totals.filter((row) => row.ad && (row.views || row.clicks || row.conversions));
    const rows = store.selectFrom('totals').selectAll().where('batch', '=', batches[index].id);
    const stored = (await rows.execute()).map(({ batch, ...row }) => row);
    expect(new Set(stored)).toEqual(new Set(counted.map(({ slot, ...row }) => row)));
  }
  expect(await trusteeStatus(context)).toMatchObject([{ seen: now(), audits: { failed: 0 } }]);
});
