// What a restore on either side may cost, and what a trustee gains by only claiming one.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as core from '#core/node.js';
import { fromHex } from '../../protocol/bytes.ts';
import { MAX_ADS } from '../../protocol/manifest.ts';
import { signDocument } from '../../protocol/signed.ts';
import { PLAN } from '../../protocol/trustee-charter.ts';
import { closeBatches } from '../../server/ballots/closing.ts';
import { charterOf } from '../../server/epochs/plan.ts';
import { pendingEpochs } from '../../server/store/plans.ts';
import { trusteeStatus } from '../../server/tally/status.ts';
import { restoreBackup, writeBackup } from '../../trustee/backup.ts';
import { DEFAULT_POLICY, joinNetwork } from '../../trustee/folder.ts';
import { writeEnvelope } from '../../trustee/keys.ts';
import { checkLog, checkSpentSet, exportLog } from '../../trustee/log.ts';
import { supplyNoise } from '../../trustee/noise.ts';
import { withSession } from '../../trustee/session.ts';
import { FIRST_DAY } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';
import { cast, currentEpoch } from './ballots.ts';
import { deskNetwork } from './desk.ts';

const NOISED = { privacy: { profile: 'noised' }, noise: { stock: 1, auditRate: 0 } };

async function closeOne(network) {
  await cast(network, []);
  await closeBatches(network.context, { eager: true });
}

test('a claimed cut-off is bounded, stays on record, and names its trustee in each loss', async () => {
  const network = await deskNetwork({ trustees: 2 });
  const claim = (cutoff) => network.carry(network.trustees[1], () => ({ cutoff }));
  await network.settle();
  await cast(network, []);

  expect(await claim(FIRST_DAY + 2)).toMatchObject([{ code: 'bad_cutoff' }]);
  await network.runJobs();
  expect(await network.batches()).toMatchObject([{ state: 'open' }]);
  await cast(network, []);

  for (const cutoff of [FIRST_DAY + 1, FIRST_DAY, null]) await claim(cutoff);
  expect(await network.batches()).toMatchObject([
    { ballots: 2, state: 'unopened', reason: expect.stringMatching(/word of Trustee 2$/) },
  ]);
  const [honest, claimant] = await trusteeStatus(network.context);
  expect(honest).toMatchObject({ cutoff: null, problems: [] });
  expect(claimant.cutoff).toBe(FIRST_DAY + 1);
  expect(claimant.problems.map(({ code }) => code).sort()).toEqual(['bad_cutoff', 'restored']);
});

test('a trustee that claims to have opened a ballot is named in the loss too', async () => {
  const network = await deskNetwork({ trustees: 2 });
  await network.settle();
  const { manifest, key } = await cast(network, []);
  await network.carry(network.trustees[1], (_honest, files) => ({
    opened: [{ request: 'ab'.repeat(32), manifest, keys: files.add(fromHex(key)) }],
  }));
  await network.runJobs();
  expect(await network.batches()).toMatchObject([
    { state: 'unopened', reason: expect.stringMatching(/word of Trustee 2$/) },
  ]);
});

test('a restored server takes back a signed epoch, though settings and policy have changed', async () => {
  const network = await deskNetwork({ trustees: 2 });
  const restoreServer = await network.backUp();
  await network.settle();
  const { id } = await currentEpoch(network.context);

  await restoreServer();
  network.context.config.privacy.minBatch = 7;
  await network.join(network.trustees[1], 7);
  expect(await network.settle()).toEqual(['overlapping_epoch']);
  expect((await currentEpoch(network.context)).id).toBe(id);
});

test('a trustee cannot revive a plan that the operator discarded', async () => {
  const network = await deskNetwork();
  const { context, trustees } = network;
  await network.runJobs();
  const [discarded] = await pendingEpochs(context.store);
  context.config.privacy.minBatch = 7;
  const problems = await network.carry(trustees[0], ({ answers: [{ subject }] }) => {
    const refusal = { kind: 'refusal', task: 'key_share', code: 'overlapping_epoch', detail: '' };
    return { answers: [{ ...refusal, subject, signedPlan: discarded.signed }] };
  });
  expect(problems).toMatchObject([{ code: 'bad_signature' }]);
  expect(await pendingEpochs(context.store)).toMatchObject([{ plan: { minBatch: 7 } }]);
});

test('a batch that took noise spent since the backup is asked for again', async () => {
  const network = await deskNetwork({ ...NOISED, trustees: 2 });
  await network.settle();
  const restoreServer = await network.backUp();
  await closeOne(network);
  await network.settle();

  await restoreServer();
  await closeOne(network);
  expect(await network.settle()).toEqual(['noise_spent']);
  expect(await network.batches()).toMatchObject([{ state: 'final' }]);
});

test.each([
  ['opens if the restored trustee answers first', [0, 1], { state: 'final' }],
  [
    'is lost once another has opened it',
    [1, 0],
    { state: 'unopened', reason: expect.stringContaining('Trustee 1 refused') },
  ],
])("a batch that took a restored trustee's old noise %s", async (_name, order, outcome) => {
  const network = await deskNetwork({ ...NOISED, trustees: 2 });
  const [{ dir }] = network.trustees;
  const [{ now }, backup] = [network.context, join(tempDir(), 'backup')];
  await network.settle();
  await withSession(dir, { now }, (session) => writeBackup(session, backup));
  rmSync(dir, { recursive: true });
  await restoreBackup(dir, backup, { now });

  network.setDay(1);
  await closeOne(network);
  for (const index of order) await network.carry(network.trustees[index]);
  await network.settle();
  expect(await network.batches()).toMatchObject([outcome]);
});

test('a trustee keeps to its own log, operator and profile', async () => {
  const network = await deskNetwork();
  const { context, trustees } = network;
  const [{ dir }] = trustees;
  const [{ now }, backup] = [context, join(tempDir(), 'backup')];
  await network.settle();
  await closeOne(network);
  await network.settle();
  const task = { subject: (await currentEpoch(context)).id, stock: [], reserved: [], wanted: 0 };
  await withSession(dir, { now }, async (session) => {
    const { entries } = checkLog(exportLog(session.store, session.self));
    const check = (listed) => () => checkSpentSet(session.store, listed);
    expect(check(entries)).not.toThrow();
    expect(check(entries.slice(0, -1))).toThrow('holds a batch that the log does not');
    expect(check(entries.with(-1, { ...entries.at(-1), ballots: 2 }))).toThrow('lacks ballots');
    await expect(supplyNoise(session, task)).rejects.toThrow('has no noise');
    await writeBackup(session, backup);
  });

  const file = JSON.parse(readFileSync(backup, 'utf8'));
  const [first, second] = file.plain.log;
  const unsigned = {
    ...first,
    entry: JSON.stringify({ ...JSON.parse(first.entry), signatures: [] }),
  };
  for (const [row, cause] of [
    [second, 'does not follow'],
    [unsigned, 'valid signature'],
  ]) {
    writeFileSync(backup, JSON.stringify({ ...file, plain: { ...file.plain, log: [row] } }));
    await expect(restoreBackup(tempDir(), backup, { now })).rejects.toThrow(cause);
  }

  const key = 'ab'.repeat(32);
  const rejoin = (change) =>
    joinNetwork(dir, {
      charter: { ...charterOf(context), ...change },
      server: null,
      policy: DEFAULT_POLICY,
    });
  await expect(rejoin({ operatorKey: key })).rejects.toThrow('another operator');
  await expect(rejoin({ trustees: [{ name: 'Other', key }] })).rejects.toThrow('does not list');
});

test('a backup too large to read back does not replace the old one', async () => {
  const path = join(tempDir(), 'backup');
  const trustee = { name: 'Library', key: 'ab'.repeat(32) };
  const write = (contents) => writeEnvelope(path, { trustee, contents, passphrase: null }, 200);
  await write('old');
  await expect(write('x'.repeat(200))).rejects.toMatchObject({ code: 'too_large' });
  expect(JSON.parse(readFileSync(path, 'utf8')).plain).toBe('old');
});

test.each([
  ['many', 64, 64],
  ['large', 6, MAX_ADS],
])('%s unsigned plans get no further key share', async (_name, count, ads) => {
  const network = await deskNetwork();
  const { context, trustees } = network;
  await network.runJobs();
  const [{ plan }] = await pendingEpochs(context.store);
  const held = { ...plan, rules: { ...plan.rules, ads, layout: 'full' } };
  const signedPlan = JSON.stringify(signDocument(core, PLAN, held, context.keys.signing));
  // Rows alone, since making the keys of the largest plans takes minutes.
  const row = {
    signedPlan,
    firstDay: FIRST_DAY,
    lastDay: FIRST_DAY,
    share: Buffer.alloc(1),
    manifest: null,
    keys: null,
  };
  await withSession(trustees[0].dir, {}, async ({ store }) =>
    store.atomically(() => {
      for (let index = 0; index < count; index++) store.addEpoch({ ...row, plan: `${index}` });
    }),
  );
  expect(await network.carry(trustees[0])).toMatchObject([
    { code: 'against_policy', detail: expect.stringContaining('unsigned plans') },
  ]);
});
