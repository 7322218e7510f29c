// A dishonest operator tries to get a real trustee's signature on an epoch that it should not have.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as core from '#core/node.js';
import { concat } from '../../protocol/bytes.ts';
import { peekDocument } from '../../protocol/signed.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { NOISE_BALLOT } from '../../protocol/trustee-batch.ts';
import { KEY_DAYS, PLAN } from '../../protocol/trustee-charter.ts';
import { answerWork } from '../../trustee/answer.ts';
import { withSession } from '../../trustee/session.ts';
import { FIRST_DAY } from '../support/context.ts';
import { refusedWith, trusteeCli } from './cli.ts';
import { rogueOperator } from './rogue-operator.ts';

let operator = null;
beforeAll(async () => {
  operator = await rogueOperator({ accomplices: 1, minBatch: 3 });
});
afterAll(() => operator.stop());

const days = (first, last = first) => ({ firstDay: FIRST_DAY + first, lastDay: FIRST_DAY + last });

test.each([
  ['a smaller batch', { minBatch: 2 }],
  ['less noise on views', { rules: { viewSigma: 31 } }],
  ['less noise on flags', { rules: { flagSigma: 7 } }],
  ['another key for catalogs', { operatorKey: 'ab'.repeat(32) }],
  ['days that are past', days(-3, -1)],
  ['days far ahead', days(32)],
])('a plan with %s gets no key share', async (_name, fields) => {
  expect((await operator.askKeyShare(operator.plan(fields))).code).toBe('against_policy');
});

test('a plan that swaps a fellow trustee, or that someone else signed, gets no key share', async () => {
  const plan = operator.plan();
  const [own, fellow] = plan.trustees;
  const swapped = { ...plan, trustees: [own, { ...fellow, key: 'cd'.repeat(32) }] };
  expect((await operator.askKeyShare(swapped)).code).toBe('against_policy');
  const stranger = core.newSigningKey();
  expect((await operator.askKeyShare(plan, undefined, stranger)).code).toBe('bad_signature');
});

test('a rogue key is refused, and its owner is named', async () => {
  const plan = operator.plan(days(0));
  const [honest, own] = await operator.keyShares(plan);
  // The accomplice's points less the honest ones: it alone would then know the combined keys.
  const { keyBytes, ciphertexts } = core.ballotShape(plan.rules);
  const points = async (share) => {
    const keys = await core.combineKeyShares({ ...plan.rules, trustees: 1 }, [share]);
    return keys.subarray(keyBytes - 32 * ciphertexts);
  };
  const asSum = async (share) => concat([Uint8Array.of(1), await points(share)]);
  const cancelling = await core.addSums(plan.rules, [await asSum(own)], [await asSum(honest)]);
  const rogue = Buffer.from(own);
  rogue.set(cancelling.subarray(1), rogue.indexOf(await points(own)));
  expect(await operator.askSignature(plan, [honest, rogue])).toMatchObject({
    code: 'bad_key_share',
    detail: 'the key share of Accomplice 0 fails its proof of possession',
  });
});

test("it signs no manifest that replaces its share or leaves another's out", async () => {
  const plan = operator.plan(days(0));
  const [honest, own] = await operator.keyShares(plan);
  const inItsName = await operator.keyShareOf(plan, { ...plan.trustees[0], seed: core.newSeed() });
  expect(await operator.askSignature(plan, [inItsName, own])).toMatchObject({
    code: 'bad_key_share',
    detail: expect.stringContaining('not the one it made'),
  });
  const unendorsed = await operator.askSignature(
    plan,
    [honest, own],
    undefined,
    core.newSigningKey(),
  );
  expect(unendorsed.code).toBe('bad_signature');
  expect((await operator.askSignature(plan, [honest])).code).toBe('bad_manifest');
  expect((await operator.askSignature(operator.plan(), [honest, own])).code).toBe('unknown_epoch');
});

test('it never signs two manifests for one day', async () => {
  const [plan, rival] = [operator.plan(days(2, 4)), operator.plan(days(4, 6))];
  const [shares, rivalShares] = [await operator.keyShares(plan), await operator.keyShares(rival)];
  const { signature } = await operator.askSignature(plan, shares);
  expect(signature).toHaveLength(128);
  expect((await operator.askSignature(plan, shares)).signature).toBe(signature);

  expect((await operator.askSignature(rival, rivalShares)).code).toBe('overlapping_epoch');
  const rekeyed = await operator.keyShareOf(plan, { ...plan.trustees[1], seed: core.newSeed() });
  expect((await operator.askSignature(plan, [shares[0], rekeyed])).code).toBe('overlapping_epoch');
  const refusal = await operator.askKeyShare(operator.plan(days(1, 2)));
  expect(peekDocument(PLAN, refusal.signedPlan)).toEqual(plan);
  expect((await operator.askKeyShare(operator.plan(days(5)))).kind).toBe('key_share');
});

test('a repeated request for noise makes no more of it', async () => {
  const { id } = await operator.newEpoch(days(10));
  const unknown = 'ef'.repeat(16);
  const task = { kind: 'noise', subject: id, stock: [unknown], reserved: [], wanted: 2 };
  const [first, again] = [await operator.ask(task), await operator.ask(task)];
  expect(new Set(first.ballots.map((noise) => peekDocument(NOISE_BALLOT, noise).tag)).size).toBe(2);
  expect(again).toMatchObject({ ballots: first.ballots, withdrawn: [unknown] });
});

test('it takes work only from its operator, meant for itself, and in reply to its own words', async () => {
  const [{ key, dir }] = operator.trustees;
  const { pack } = operator.wire;
  const give = (parcel, replyTo = null) =>
    withSession(dir, { readOnly: true }, (session) => answerWork(session, parcel, replyTo)).then(
      () => 'taken',
      ({ code }) => code,
    );
  const [asked, earlier] = ['11'.repeat(32), '22'.repeat(32)];
  expect(await give(pack(key, { replyTo: asked }), asked)).toBe('taken');
  expect(await give(pack(key, { replyTo: earlier }), asked)).toBe('replayed');
  expect(await give(pack(key, {}, undefined, core.newSigningKey()))).toBe('bad_signature');
  expect(await give(pack(operator.crooks[0].key))).toBe('forbidden');
  expect(await give(pack(key).subarray(0, 50))).toBe('bad_length');
  expect(await give(concat([pack(key), Uint8Array.of(9, 0, 0, 0, 1)]))).toBe('bad_length');
  expect(await give(pack(key).with(0, 2))).toBe('unknown_version');
  expect(await give(pack(key).with(4, 1))).toBe('too_large');
});

test('a second process cannot work from the same folder', async () => {
  const [{ key, dir }] = operator.trustees;
  const work = join(operator.root, 'work');
  await operator.askKeyShare(operator.plan({ minBatch: 1 }));
  writeFileSync(work, operator.wire.pack(key));
  const second = await trusteeCli(['answer', work, '--out', `${work}.out`, '--dir', dir]);
  expect(second).toMatchObject(refusedWith('conflict'));
});

test('work from a file is refused for keys that have expired but are not yet erased', async () => {
  const [{ key, dir }] = operator.trustees;
  const { id, manifest } = await operator.newEpoch(days(12));
  const tasks = [{ kind: 'noise', subject: id, stock: [], reserved: [], wanted: 1 }];
  async function answerOn(day) {
    const options = { readOnly: true, now: () => (manifest.lastDay + day) * DAY_MS };
    const parcel = operator.wire.pack(key, { tasks });
    return (await withSession(dir, options, (session) => answerWork(session, parcel, null)))
      .answers;
  }
  expect(await answerOn(KEY_DAYS)).toMatchObject([{ kind: 'noise' }]);
  expect(await answerOn(KEY_DAYS + 1)).toMatchObject([{ code: 'unknown_epoch' }]);
});
