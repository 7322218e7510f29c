// The jobs that make epochs and open batches, raced as replicas would race them.
import { expect, test } from 'vitest';
import { SIGMAS } from '../../protocol/manifest.ts';
import { closeBatches } from '../../server/ballots/closing.ts';
import { publishJob } from '../../server/catalog/publish.ts';
import { epochsJob } from '../../server/epochs/job.ts';
import { charterOf } from '../../server/epochs/plan.ts';
import { takeAnswers } from '../../server/tally/answers.ts';
import { auditBundle } from '../../server/tally/bundle.ts';
import { spoiltJob, tallyJob } from '../../server/tally/job.ts';
import { awaited, epochStatus, trusteeStatus } from '../../server/tally/status.ts';
import { verifyBundle } from '../../server/tally/verify.ts';
import { packWork } from '../../server/tally/work.ts';
import { answerWork } from '../../trustee/answer.ts';
import { createTrustee, joinNetwork } from '../../trustee/folder.ts';
import { withSession } from '../../trustee/session.ts';
import { times } from '../support/ballots.ts';
import { ENGINES, testContext } from '../support/context.ts';
import { openDoor } from '../support/door.ts';
import { tempDir } from '../support/folders.ts';
import { cast } from './ballots.ts';
import { importAds } from './network.ts';

test.each(ENGINES)('on %s, each batch gets its own noise and one set of totals', async (engine) => {
  const dir = tempDir();
  const trustee = await createTrustee(dir, { name: 'Library' });
  const privacy = { layout: 'lean', minBatch: 1, maxBatch: 1 };
  const settings = { trustees: [trustee], privacy, noise: { stock: 2, auditRate: 0.3 } };
  const { context } = await testContext(settings, engine);
  const { now, store } = context;
  const policy = { minBatch: 1, ...SIGMAS.noised };
  await joinNetwork(dir, { charter: charterOf(context), server: null, policy }, { now });
  const door = await openDoor(context);
  await importAds(context);

  async function settle() {
    for (let round = 0; round < 40; round++) {
      for (const job of [epochsJob, spoiltJob, tallyJob]) await times(3, () => job.run(context));
      if ((await awaited(context)).length === 0) return;
      const { parcel } = await packWork(context, trustee, null);
      const reply = await withSession(dir, { now }, (session) => answerWork(session, parcel, null));
      expect((await takeAnswers(context, reply.parcel)).problems).toEqual([]);
    }
    expect(await awaited(context)).toEqual([]);
  }

  await settle();
  await publishJob.run(context);
  await times(3, () => cast({ ...door, context }, []));
  await closeBatches(context);
  await settle();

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
