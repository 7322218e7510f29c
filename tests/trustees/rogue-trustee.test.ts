// A real server and one real trustee. The other is a stand-in that alters its answers.
import { request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import * as core from '#core/node.js';
import { simulateDevice } from '../../demo/device.ts';
import { answerProblems, createApp, listen } from '../../host/http.ts';
import { toHex } from '../../protocol/bytes.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { filePath, ROUTES } from '../../protocol/routes.ts';
import { peekDocument, signDocument } from '../../protocol/signed.ts';
import { HOUR_MS } from '../../protocol/time.ts';
import { encodeParcel, Files, parcelFiles, parcelHead } from '../../protocol/trustee-parcel.ts';
import { ANSWERS, TRUSTEE_ROUTES } from '../../protocol/trustee-work.ts';
import { getFile } from '../../server/store/files.ts';
import { epochsFrom } from '../../server/store/manifests.ts';
import { takeAnswers } from '../../server/tally/answers.ts';
import { tallyRoutes } from '../../server/tally/routes.ts';
import { awaited, trusteeStatus } from '../../server/tally/status.ts';
import { packWork } from '../../server/tally/work.ts';
import { answerWork, sealAnswers } from '../../trustee/answer.ts';
import { signingKey, withSession } from '../../trustee/session.ts';
import { cast, currentEpoch, entry, post } from './ballots.ts';
import { deskNetwork } from './desk.ts';
import { tallyNetwork } from './network.ts';
import { blamed, ROGUE, swapPoints } from './rogue-trustee.ts';

async function withRogue() {
  const network = await tallyNetwork();
  onTestFinished(network.stop);
  const [, rogue] = network.trustees;
  await rogue.stop();
  await network.addAds();
  const { context, now } = network;
  const exchange = (parcel) => post(network.url + TRUSTEE_ROUTES.exchange, parcel);

  /** Waits until only the stand-in owes anything, then answers with `alter` applied to each. */
  async function answer(alter = (honest) => honest) {
    await network.runJobs();
    const others = async () => (await awaited(context)).filter(({ from }) => from !== ROGUE);
    await expect.poll(others, { timeout: 60_000, interval: 100 }).toEqual([]);
    const parcel = await withSession(rogue.dir, { now }, async (session) => {
      const reply = await answerWork(session, (await packWork(context, rogue, null)).parcel, null);
      const files = parcelFiles(core, reply.parcel);
      const answers = await Promise.all(reply.answers.map((one) => alter(one, files, session)));
      const { ticket } = peekDocument(ANSWERS, parcelHead(reply.parcel));
      return sealAnswers(session, ticket, { opened: reply.opened, answers }, files).parcel;
    });
    await exchange(parcel);
  }

  /** The stand-in's own program takes over, once the server is ready to ask it again. */
  async function repent() {
    network.setTime(now() + HOUR_MS);
    await answer();
  }
  return { network, context, answer, repent };
}

const swapShare = (answer, files) => ({
  ...answer,
  share: files.add(swapPoints(files.get(answer.share))),
});
const forgeSignature = (answer) => ({ ...answer, signature: '00'.repeat(64) });

test('a rogue key, a missing signature and a wrong share are each refused, and the culprit named', async () => {
  const { network, context, answer, repent } = await withRogue();
  await answer(swapShare);
  expect(await awaited(context)).toContainEqual(expect.objectContaining(blamed('bad_key_share')));
  await repent();

  await answer(forgeSignature);
  expect(await awaited(context)).toMatchObject([blamed('bad_signature')]);
  expect(await epochsFrom(context.store, 0)).toEqual([]);
  await repent();
  await network.settle();

  await cast(network, [entry(await network.slotOf('tea'), { views: 2 })]);
  await answer(forgeSignature);
  expect(await awaited(context)).toMatchObject([blamed('bad_signature')]);
  await answer(swapShare);
  const { stdout } = await network.operator('epoch', 'status');
  expect(stdout).toMatch(/Waiting for Trustee 2:\n {2}a share of batch .*share fails its proof/);
  expect(stdout).not.toContain('Waiting for Trustee 1');
  expect(await network.batches()).toMatchObject([{ state: 'closed' }]);
  await repent();
  await network.settle();
  expect(await network.views('tea')).toBe(2);

  // The operator now serves a device the same manifest, less the stand-in's signature.
  const { file } = await currentEpoch(context);
  const { body, signatures } = JSON.parse(Buffer.from(await getFile(context.store, file)));
  const lacking = encodeJson({ body, signatures: signatures.slice(0, 1) });
  const hash = toHex(core.sha256(lacking));
  async function lying(url, init) {
    if (url.endsWith(filePath(hash))) return new Response(lacking);
    const response = await fetch(url, init);
    if (!url.endsWith(ROUTES.directory)) return response;
    return Response.json({ ...(await response.json()), manifest: hash });
  }
  const { background } = await simulateDevice(network, { fetch: lying });
  expect(await background.sendNow()).toMatchObject({
    state: 'failed',
    fault: { message: expect.stringContaining(`lacks a valid signature by ${ROGUE}`) },
  });
});

test('answers count once, and only from a trustee of this network', async () => {
  const { context, trustees, runJobs } = await deskNetwork({ trustees: 2 });
  const [, rogue] = trustees;
  const app = createApp().use(tallyRoutes(context, runJobs));
  answerProblems(app, context.log);
  const network = await listen(app, '127.0.0.1', 0);
  onTestFinished(network.close);
  const exchange = (bytes) => post(network.url + TRUSTEE_ROUTES.exchange, bytes);
  await runJobs();
  const work = await packWork(context, rogue, null);
  const { parcel } = await withSession(rogue.dir, { now: context.now }, (session) =>
    answerWork(session, work.parcel, null),
  );
  const together = await Promise.allSettled([1, 2].map(() => takeAnswers(context, parcel)));
  expect(together.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['replayed']);
  await expect(exchange(parcel)).rejects.toMatchObject({ code: 'replayed' });

  const { ticket } = await (
    await fetch(`${network.url}${TRUSTEE_ROUTES.tickets}/${rogue.key}`)
  ).json();
  const fresh = { ...peekDocument(ANSWERS, parcelHead(parcel)), ticket, answers: [] };
  const sealed = (fields, secret) =>
    encodeParcel(signDocument(core, ANSWERS, { ...fresh, ...fields }, secret), new Files(core));
  const stranger = core.newSigningKey();
  const own = await withSession(rogue.dir, {}, async (session) => signingKey(session));
  const unlisted = { trustee: toHex(core.signingPublicKey(stranger)) };
  await expect(exchange(sealed({}, stranger))).rejects.toMatchObject({ code: 'bad_signature' });
  await expect(exchange(sealed(unlisted, stranger))).rejects.toMatchObject({ code: 'forbidden' });
  const elsewhere = sealed({ operator: unlisted.trustee }, own);
  await expect(exchange(elsewhere)).rejects.toMatchObject({ code: 'forbidden' });
  await expect(exchange(Uint8Array.of(1))).rejects.toMatchObject({ code: 'bad_length' });

  // The refusal comes after the head, with 100 MB of the stated body still unsent.
  const statusOf = (head) =>
    new Promise((resolve, reject) => {
      const options = { method: 'POST', headers: { 'content-length': 10 ** 8 } };
      const sending = request(network.url + TRUSTEE_ROUTES.exchange, options, ({ statusCode }) => {
        resolve(statusCode);
        sending.destroy();
      });
      sending.on('error', reject).write(head);
    });
  expect(await statusOf(sealed({}, stranger))).toBe(401);
  expect(await statusOf(parcel)).toBe(409);

  const twice = await Promise.allSettled([exchange(sealed({}, own)), exchange(sealed({}, own))]);
  expect(twice.map((result) => result.status).sort()).toEqual(['fulfilled', 'rejected']);
  expect((await trusteeStatus(context))[1].problems).toEqual([]);
});
