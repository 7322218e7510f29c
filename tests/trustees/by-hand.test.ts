// A trustee with no network at all, through the commands that its manual gives.
import { chmodSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { shareClock } from '../../demo/clock.ts';
import { CLOCK_FILE_VARIABLE } from '../../host/clock.ts';
import { publishJob } from '../../server/catalog/publish.ts';
import { epochsJob } from '../../server/epochs/job.ts';
import { charterOf } from '../../server/epochs/plan.ts';
import { adTotals } from '../../server/reports/totals.ts';
import { takeAnswers } from '../../server/tally/answers.ts';
import { awaited } from '../../server/tally/status.ts';
import { packWork } from '../../server/tally/work.ts';
import { answerWork } from '../../trustee/answer.ts';
import { createTrustee, joinNetwork } from '../../trustee/folder.ts';
import { keysPath } from '../../trustee/keys.ts';
import { checkLog } from '../../trustee/log.ts';
import { withSession } from '../../trustee/session.ts';
import { storePath } from '../../trustee/store.ts';
import { blindtab } from '../support/cli.ts';
import { testContext } from '../support/context.ts';
import { openDoor } from '../support/door.ts';
import { tempDir } from '../support/folders.ts';
import { cast, entry } from './ballots.ts';
import { refusedWith, trusteeCli } from './cli.ts';
import { importAds } from './network.ts';

const PRIVACY = { profile: 'exact', layout: 'lean', minBatch: 1 };

test('joins by fingerprint, works from files under a passphrase, and keeps a signed log', async () => {
  const { context, clock } = await testContext({ privacy: PRIVACY });
  const desk = tempDir();
  const at = (name) => join(desk, name);
  const dir = at('trustee');
  writeFileSync(at('phrase'), 'seven herons wade\n');
  const env = {
    [CLOCK_FILE_VARIABLE]: shareClock(at('clock'), clock.time, 0).path,
    BLINDTAB_DIR: context.dir,
    BLINDTAB_TRUSTEE_DIR: dir,
    BLINDTAB_PASSPHRASE_FILE: at('phrase'),
  };
  const operator = async (...args) =>
    JSON.parse((await blindtab([...args, '--json'], { env })).stdout);
  const trustee = (...args) => trusteeCli(args, env);

  const self = await operator('trustee', 'init', '--name', 'Library');
  await operator('roster', 'add', self.name, self.key);
  context.config.trustees = [self];
  const { fingerprint } = await operator('roster', 'show', '--charter', at('charter'));
  const joining = [
    'join',
    at('charter'),
    '--profile',
    'exact',
    '--min-batch',
    '1',
    '--fingerprint',
  ];
  const mistyped = fingerprint.replace(/.$/, (digit) => (digit === '0' ? '1' : '0'));
  expect(await trustee(...joining, mistyped)).toMatchObject(refusedWith('bad_fingerprint'));
  expect((await trustee(...joining, fingerprint.toUpperCase())).status).toBe(0);

  await importAds(context);
  const answer = () =>
    trustee('answer', at('work'), '--out', at('answers'), '--backup', at('backup'));
  for (const expected of ['made a key share', 'signed the manifest']) {
    await epochsJob.run(context);
    writeFileSync(at('work'), (await packWork(context, self, null)).parcel);
    expect((await answer()).stdout).toContain(expected);
    await takeAnswers(context, readFileSync(at('answers')));
  }
  await epochsJob.run(context);
  await publishJob.run(context);
  await cast({ ...(await openDoor(context)), context }, [entry(0, { views: 3 })]);
  expect(await operator('epoch', 'close')).toMatchObject({
    closed: 1,
    awaited: [{ from: 'Library' }],
  });
  await operator('epoch', 'export', 'Library', at('work'));
  await answer();
  expect(await operator('epoch', 'import', at('answers'))).toMatchObject({ taken: 1, awaited: [] });
  expect(await adTotals(context.store)).toContainEqual(expect.objectContaining({ views: 3 }));

  const files = [at('backup'), ...readdirSync(dir).map((name) => join(dir, name))];
  const ask = async () => 'seven herons wade';
  const { signing, epochSeeds } = await withSession(dir, { ask }, async ({ secrets }) => secrets);
  for (const file of files) {
    expect(statSync(file).mode & 0o077).toBe(0);
    for (const secret of [signing, ...Object.values(epochSeeds)]) {
      expect(readFileSync(file, 'latin1')).not.toContain(secret);
    }
  }
  const guess = withSession(dir, { ask: async () => 'six herons wade' }, async () => {});
  await expect(guess).rejects.toMatchObject({ code: 'bad_passphrase' });

  expect((await trustee('status')).stdout).toMatch(
    new RegExp(`${fingerprint}.*, signed, keys`, 's'),
  );
  await trustee('log', '--out', at('log'));
  const audited = await trustee('audit', at('log'), '--key', self.key, '--json');
  expect(JSON.parse(audited.stdout)).toMatchObject({ entries: 3, opened: 1, ballots: 1 });
  const log = JSON.parse(readFileSync(at('log'), 'utf8'));
  const [joined, signed, opened] = log.entries;
  const edited = { ...opened, body: opened.body.replace('"ballots":1', '"ballots":9') };
  expect(() => checkLog({ ...log, entries: [joined, opened] })).toThrow('does not follow');
  expect(() => checkLog({ ...log, entries: [joined, signed, edited] })).toThrow('valid signature');
  new Database(storePath(dir)).exec('delete from spent').close();
  expect(await trustee('audit')).toMatchObject(refusedWith('bad_log'));

  writeFileSync(at('next'), 'eight herons wade');
  const changing = ['passphrase', '--new-passphrase-file', at('next')];
  expect((await trustee(...changing, '--remove')).stderr).toContain('cannot be used with');
  await trustee(...changing);
  const reopened = withSession(
    dir,
    { ask: async () => 'eight herons wade' },
    async (session) => session,
  );
  expect(await reopened).toMatchObject({ passphrase: 'eight herons wade', secrets: { signing } });
});

test("a trustee's policy overrules the operator's settings, until those are changed", async () => {
  const dir = tempDir();
  const self = await createTrustee(dir, { name: 'Library' });
  const { context } = await testContext({ privacy: PRIVACY, trustees: [self] });
  const { now } = context;
  context.log.level = 'silent';
  const policy = { minBatch: 50, viewSigma: 0, flagSigma: 0 };
  await joinNetwork(dir, { charter: charterOf(context), server: null, policy }, { now });
  await importAds(context);
  async function carry() {
    await epochsJob.run(context);
    const { parcel } = await packWork(context, self, null);
    const reply = await withSession(dir, { now }, (session) => answerWork(session, parcel, null));
    await takeAnswers(context, reply.parcel);
    await epochsJob.run(context);
  }

  await carry();
  const detail = 'Library refused: it signs only for batches of 50 or more, with or without noise';
  expect(await awaited(context)).toMatchObject([{ problem: { code: 'against_policy', detail } }]);
  context.config.privacy.minBatch = 50;
  await carry();
  await carry();
  expect(await awaited(context)).toEqual([]);
});

test('a folder that is in use, exposed, newer or half lost is refused', async () => {
  const dir = tempDir();
  await createTrustee(dir, { name: 'Library' });
  const open = () => withSession(dir, {}, async () => 'opened').catch(({ message }) => message);
  await expect(createTrustee(dir, { name: 'Again' })).rejects.toMatchObject({ code: 'conflict' });
  expect(await trusteeCli(['backup', keysPath(dir), '--dir', dir])).toMatchObject(
    refusedWith('conflict'),
  );

  const draft = `${keysPath(dir)}.left-by-a-crash.tmp`;
  writeFileSync(draft, readFileSync(keysPath(dir)));
  expect(await open()).toBe('opened');
  expect(statSync(draft, { throwIfNoEntry: false })).toBeUndefined();

  chmodSync(keysPath(dir), 0o640);
  expect(await open()).toContain('other users have access');
  new Database(storePath(dir)).exec('pragma user_version = 2').close();
  expect(await open()).toContain('a newer release');
  rmSync(storePath(dir));
  expect(await open()).toContain('trustee restore');
});
