import { sql } from 'kysely';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { DAY_MS } from '../../protocol/time.ts';
import { closeBatches } from '../../server/ballots/closing.ts';
import { startRunner } from '../../server/jobs/runner.ts';
import { pruneJob } from '../../server/operations/prune.ts';
import { countEnrolment, recordTokenIssue } from '../../server/store/devices.ts';
import { getFile, putFile } from '../../server/store/files.ts';
import { appliedMigrations } from '../../server/store/migrate.ts';
import { MIGRATIONS } from '../../server/store/migrations/index.ts';
import { atomically, openStore } from '../../server/store/open.ts';
import { addRefusals, refusalCounts } from '../../server/store/refusals.ts';
import { takeAnswer } from '../../server/store/tokens.ts';
import { testEpoch, times } from '../support/ballots.ts';
import { ENGINES, emptyDatabase, FIRST_DAY, replicaOf, testContext } from '../support/context.ts';
import { openDoor } from '../support/door.ts';
import { tempDir } from '../support/folders.ts';

describe.each(ENGINES)('the store on %s', (engine) => {
  it('returns bytes as bytes and large sums as numbers', async () => {
    const { store } = (await testContext({}, engine)).context;
    const bytes = Uint8Array.from({ length: 300 }, (_, i) => i).subarray(7);
    expect([...(await getFile(store, await putFile(store, bytes)))]).toEqual([...bytes]);
    await times(4, () => addRefusals(store, [{ day: 1, reason: 'busy', uploads: 2 ** 40 }]));
    expect(await refusalCounts(store)).toEqual([{ day: 1, reason: 'busy', uploads: 2 ** 42 }]);
  });

  it('keeps nothing of a transaction that fails', async () => {
    const { store } = (await testContext({}, engine)).context;
    const failing = atomically(store, async (tx) => {
      await atomically(tx, (inner) => addRefusals(inner, [{ day: 1, reason: 'busy', uploads: 1 }]));
      throw new Error('halfway');
    });
    await expect(failing).rejects.toThrow('halfway');
    expect(await refusalCounts(store)).toEqual([]);
  });

  it('refuses a database of a newer release', async () => {
    const { context } = await testContext({}, engine);
    await context.store.insertInto('migrations').values({ name: '999-future' }).execute();
    await expect(replicaOf(context)).rejects.toMatchObject({ code: 'unknown_version' });
  });

  it('prunes each row once it can decide nothing, and none while its batch waits', async () => {
    const { context, clock } = await testContext({}, engine);
    const { store } = context;
    const epoch = await testEpoch(context, { days: 1 });
    await (await openDoor(context)).cast(await epoch.ballot());
    await countEnrolment(store, FIRST_DAY, 1, 1);
    await takeAnswer(store, { day: FIRST_DAY, nonce: Uint8Array.of(1) }, 3);
    await recordTokenIssue(store, { manifest: epoch.id, device: 'a', request: 'b' });
    const expiring = await putFile(store, Uint8Array.of(1), FIRST_DAY + 1);
    const lasting = ['token_issues', 'ballot_tokens', 'ballots', 'sums'];
    const tables = ['enrolment_counts', 'fetch_tokens', ...lasting];
    async function leftAfter(days) {
      clock.time += days * DAY_MS;
      await pruneJob.run(context);
      const rows = await times(6, (i) => store.selectFrom(tables[i]).selectAll().execute());
      return tables.filter((_, i) => rows[i].length > 0);
    }

    expect(await leftAfter(0)).toEqual(tables);
    expect(await leftAfter(1)).toEqual(['fetch_tokens', ...lasting]);
    await getFile(store, expiring);
    await closeBatches(context);
    expect(await leftAfter(9)).toEqual(lasting);
    await expect(getFile(store, expiring)).rejects.toMatchObject({ code: 'not_found' });
    await store.updateTable('batches').set({ state: 'final' }).execute();
    expect(await leftAfter(-2)).toEqual(lasting);
    expect(await leftAfter(1)).toEqual(['sums']);
  });
});

describe('PostgreSQL', () => {
  it('is migrated once by replicas that start together, whatever its defaults for commits', async () => {
    const defaults = '-c synchronous_commit=off -c default_transaction_isolation=serializable';
    const url = `${await emptyDatabase()}?options=${encodeURIComponent(defaults)}`;
    const stores = await times(3, () => openStore(tempDir(), { url }));
    onTestFinished(() => times(3, (i) => stores[i].destroy()));
    expect(await appliedMigrations(stores[0])).toEqual(Object.keys(MIGRATIONS));
    const { rows } = await sql`show synchronous_commit`.execute(stores[0]);
    expect(rows).toEqual([{ synchronous_commit: 'on' }]);
  });

  it('refuses text that it cannot hold, with a code', async () => {
    const { store } = (await testContext({}, 'postgres')).context;
    await expect(getFile(store, 'a\0b')).rejects.toMatchObject({ code: 'bad_request' });
  });

  it('says why it cannot connect, without the password', async () => {
    const url = Object.assign(new URL(await emptyDatabase()), { password: 'wrong-secret' }).href;
    const { code, message } = await openStore(tempDir(), { url }).catch((error) => error);
    expect([code, message.includes('wrong-secret')]).toEqual(['unreachable', false]);
    expect(message).toContain('password authentication failed');
  });

  /** Two workers with a job that never ends and one that ends at once. */
  async function twoWorkers(leaseSeconds) {
    const { context } = await testContext({ jobs: { intervalMs: 50, leaseSeconds } }, 'postgres');
    const runs = { stuck: 0, quick: 0 };
    let release = () => {};
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const jobs = [
      { name: 'stuck', run: async () => ++runs.stuck && released },
      { name: 'quick', run: async () => ++runs.quick },
    ];
    const runners = [context, await replicaOf(context)].map((each) => startRunner(each, jobs));
    onTestFinished(() => {
      release();
      return times(2, (i) => runners[i].stop());
    });
    return runs;
  }

  it('gives a job to one worker, while the other goes on with the rest', async () => {
    const runs = await twoWorkers(300);
    await vi.waitFor(() => expect(runs.quick).toBeGreaterThan(5), 30_000);
    expect(runs.stuck).toBe(1);
  });

  it('takes a job back from a worker that holds it too long', async () => {
    const runs = await twoWorkers(1);
    await vi.waitFor(() => expect(runs.stuck).toBe(2), 30_000);
  });
});
