// A trustee supplies false noise, and tries to get past the audits of it.
import { expect, test } from 'vitest';
import * as core from '#core/node.js';
import { peekDocument, signDocument } from '../../protocol/signed.ts';
import { NOISE_BALLOT } from '../../protocol/trustee-batch.ts';
import { heldNoise } from '../../server/store/noise.ts';
import { awaited, trusteeStatus } from '../../server/tally/status.ts';
import { signingKey } from '../../trustee/session.ts';
import { FIRST_DAY } from '../support/context.ts';
import { deskNetwork } from './desk.ts';
import { blamed, swapPoints } from './rogue-trustee.ts';

/** The epoch is signed, and the second trustee has yet to supply noise. */
async function withRogue() {
  const network = await deskNetwork({
    trustees: 2,
    privacy: { profile: 'noised' },
    noise: { stock: 20, auditRate: 0.5 },
  });
  const [honest, rogue] = network.trustees;
  for (const trustee of [honest, rogue, honest, rogue]) await network.carry(trustee);
  const answer = (alter, fields = {}) =>
    network.carry(rogue, ({ answers }, ...rest) => ({
      ...fields,
      answers: answers.flatMap((one) => alter(one, ...rest)),
    }));
  const drawn = async () =>
    (await heldNoise(network.context.store)).filter(({ state }) => state === 'audit').length;
  return { network, context: network.context, honest, answer, drawn };
}

const alterNoise = (change) => (honest, files, session) => ({
  ...honest,
  ballots: honest.ballots.map((signed) => {
    const ballot = peekDocument(NOISE_BALLOT, signed);
    const altered = { ...ballot, ...change(ballot, files) };
    return signDocument(core, NOISE_BALLOT, altered, signingKey(session));
  }),
});
const falseNoise = alterNoise(({ sum }, files) => ({ sum: files.add(swapPoints(files.get(sum))) }));

test('malformed noise is refused at once, and audits catch noise that was altered', async () => {
  const { network, context, honest, answer, drawn } = await withRogue();
  const owes = async () => (await awaited(context)).some(({ from }) => from === honest.name);
  do await network.carry(honest);
  while (await owes());
  await answer(alterNoise(() => ({ serial: '00'.repeat(16) })));
  expect(await awaited(context)).toMatchObject([blamed('bad_noise')]);

  await answer(alterNoise(() => ({ manifest: '00'.repeat(32) })));
  expect(await awaited(context)).toMatchObject([
    { problem: { detail: expect.stringContaining('for another epoch') } },
  ]);

  await answer(falseNoise);
  const failed = await drawn();
  // Keeping a seed back fails an audit as surely as revealing it.
  let withheld = false;
  await answer((one) => {
    if (one.kind !== 'audit' || withheld) return one;
    withheld = true;
    return { kind: 'refusal', task: 'audit', subject: one.subject, code: 'bad_noise', detail: '' };
  });
  const [first, second] = await trusteeStatus(context);
  expect(failed).toBeGreaterThan(0);
  expect(second.audits).toEqual({ passed: 0, failed, excused: 0 });
  expect(first.audits.passed).toBeGreaterThan(0);
  expect(first.audits.failed).toBe(0);
});

test.each([
  ['fail', 'failed', null],
  ['are counted apart after a claimed restore', 'excused', FIRST_DAY],
])('audits that a trustee skips while it does other work %s', async (_name, result, cutoff) => {
  const { context, answer, drawn } = await withRogue();
  const audits = async () => (await trusteeStatus(context))[1].audits;
  const none = { passed: 0, failed: 0, excused: 0 };
  await answer(falseNoise);
  const skipped = await drawn();
  expect(skipped).toBeGreaterThan(0);

  // A poll starts with empty answers, and the work before it may have been lost.
  await answer(() => []);
  expect(await audits()).toEqual(none);

  const problems = await answer((one) => (one.kind === 'audit' ? [] : one), { cutoff });
  expect(problems).toHaveLength(skipped);
  expect(problems[0].detail).toBe('Trustee 2 answered other work, and skipped an audit');
  expect(await audits()).toEqual({ ...none, [result]: skipped });
});
