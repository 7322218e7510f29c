import { expect, it } from 'vitest';
import { simulateDevice } from '../../demo/device.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { BATCH_REQUEST, composeRequest } from '../../protocol/trustee-batch.ts';
import { smallNetwork } from '../support/local-network.ts';
import { deviceOn, readyDevice } from './device.ts';

/** Two devices have each sent a ballot. */
async function twoBallots() {
  const device = await readyDevice();
  const { network } = device;
  const { ballot } = await device.background.sendNow();
  const other = deviceOn(network);
  await other.tab.setConsent('yes');
  await other.background.sendNow();

  function open(ballots, signers = network.trustees, changes = {}) {
    const request = composeRequest(network.epoch.id, ballots, [], {
      add: (bytes) => network.put(bytes),
    });
    network.openings.push(
      network.put(encodeJson(network.signedBy(signers, BATCH_REQUEST, { ...request, ...changes }))),
    );
  }
  return { ...device, ballot, open, check: () => device.background.checkBallot(ballot.sha256) };
}

it('finds its ballot once a batch with it is opened, without naming it', async () => {
  const { network, tab, ballot, open, check } = await twoBallots();
  const [own, other] = network.ballots;
  network.requests = [];
  expect((await check()).state).toBe('waiting');
  open([other]);
  expect((await check()).state).toBe('missing');
  open([own]);
  expect(await check()).toMatchObject({ state: 'opened', ballots: 1 });
  expect((await tab.activity()).ballots[0].inclusion.state).toBe('opened');
  expect(
    network.requests.filter(({ path, body }) => path.includes(ballot.key) || body.length > 0),
  ).toEqual([]);
});

it('believes no list that a trustee has not signed', async () => {
  const { network, open, check } = await twoBallots();
  open(network.ballots, network.trustees.slice(0, 1));
  await expect(check()).rejects.toMatchObject({
    code: 'bad_signature',
    message: expect.stringMatching(/Birch/),
  });
});

it("reads no list of another epoch, and none too long for a day's", async () => {
  const { network, open, check } = await twoBallots();
  open(network.ballots, undefined, { manifest: '00'.repeat(32) });
  expect((await check()).state).toBe('waiting');
  const [{ day, bucket }] = network.ballots;
  open(network.ballots, undefined, { groups: [{ day, bucket, ballots: 2 ** 22 }] });
  await expect(check()).rejects.toMatchObject({ code: 'too_large' });
});

it('believes no other keys than the trustees signed for', async () => {
  const { network, open, check } = await twoBallots();
  const [own, other] = network.ballots;
  open([other]);
  const keys = [...network.files.keys()].at(-3);
  network.files.set(keys, own.tag.subarray(0, 32));
  await expect(check()).rejects.toMatchObject({ code: 'bad_reply' });
});

it('finds its ballot in what a real server and trustee opened', async () => {
  const { network } = await smallNetwork();
  const { background } = await simulateDevice(network);
  const { ballot } = await background.sendNow();
  await network.settle();
  expect(await background.checkBallot(ballot.sha256)).toMatchObject({
    state: 'opened',
    ballots: 1,
  });
});
