// A dishonest operator. It speaks the real protocol to real trustee processes, and asks them
// whatever a test likes. It plays any trustees that are on its side itself.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as core from '#core/node.js';
import { shareClock } from '../../demo/clock.ts';
import { service } from '../../demo/processes.ts';
import { CLOCK_FILE_VARIABLE } from '../../host/clock.ts';
import { createApp, listen, readBody } from '../../host/http.ts';
import { fromHex, toHex } from '../../protocol/bytes.ts';
import { SIGMAS } from '../../protocol/manifest.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { documentId, peekDocument, signBody, signDocument } from '../../protocol/signed.ts';
import { DAY_MS, dayOf } from '../../protocol/time.ts';
import { batchTags, composeRequest, NOISE_BALLOT } from '../../protocol/trustee-batch.ts';
import { FINAL_PLAN, manifestBody, PLAN, planId } from '../../protocol/trustee-charter.ts';
import { encodeParcel, Files, parcelFiles, parcelHead } from '../../protocol/trustee-parcel.ts';
import { ANSWERS, TRUSTEE_ROUTES, WORK } from '../../protocol/trustee-work.ts';
import { createTrustee, joinNetwork } from '../../trustee/folder.ts';
import { FIRST_DAY } from '../support/context.ts';
import { seal } from './ballots.ts';

const publicKey = (secret) => toHex(core.signingPublicKey(secret));

/** The honest trustees come first in the manifest, then the operator's accomplices. */
export async function rogueOperator({ honest = 1, accomplices = 0, minBatch = 1, ...terms } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'blindtab-test-'));
  const clock = shareClock(join(root, 'clock.json'), (FIRST_DAY + 0.5) * DAY_MS, 0);
  const env = { [CLOCK_FILE_VARIABLE]: clock.path, BLINDTAB_LOG_LEVEL: 'error' };
  const secret = core.newSigningKey();
  const wire = await listenForTrustees(secret);

  const trustees = [];
  for (let index = 0; index < honest; index++) {
    const dir = join(root, `trustee-${index}`);
    const program = service('trustee', ['run', '--dir', dir, '--poll-ms', '20'], env);
    trustees.push({ ...(await createTrustee(dir, { name: `Honest ${index}` })), ...program, dir });
  }
  const crooks = Array.from({ length: accomplices }, (_, index) => ({
    name: `Accomplice ${index}`,
    key: publicKey(core.newSigningKey()),
    seed: core.newSeed(),
  }));
  const roster = [...trustees, ...crooks].map(({ name, key }) => ({ name, key }));
  const charter = { version: 1, name: 'Rogue', operatorKey: publicKey(secret), trustees: roster };
  const rules = { ads: 4, layout: 'full', maxBatch: 5, ...SIGMAS.noised, ...terms };
  const policy = { minBatch, viewSigma: rules.viewSigma, flagSigma: rules.flagSigma };
  for (const trustee of trustees) {
    await joinNetwork(trustee.dir, { charter, server: wire.url, policy }, { now: clock.now });
    await trustee.start();
  }

  const today = () => dayOf(clock.now());
  const ask = (task, files = new Files(core), trustee = trustees[0]) =>
    wire.ask(trustee.key, task, files);

  function plan(fields = {}) {
    return {
      version: 1,
      firstDay: today(),
      lastDay: today() + 9,
      minBatch,
      buckets: { languages: [], countries: [] },
      trustees: roster,
      operatorKey: charter.operatorKey,
      tokenKey: toHex(core.tokenPublicKey(core.newTokenKey())),
      ...fields,
      rules: { ...rules, trustees: roster.length, ...fields.rules },
    };
  }

  function askKeyShare(planned, trustee = trustees[0], signer = secret) {
    const signed = signDocument(core, PLAN, planned, signer);
    return ask(
      { kind: 'key_share', subject: planId(core, planned), plan: signed },
      undefined,
      trustee,
    );
  }

  function keyShareOf(planned, { key, seed }) {
    return core.makeKeyShare(planned.rules, fromHex(planId(core, planned)), fromHex(key), seed);
  }

  async function keyShares(planned) {
    const answers = await Promise.all(trustees.map((trustee) => askKeyShare(planned, trustee)));
    const own = await Promise.all(crooks.map((crook) => keyShareOf(planned, crook)));
    return [...answers.map(({ share, files }) => files.get(share)), ...own];
  }

  function askSignature(planned, shares, trustee = trustees[0], signer = secret) {
    const final = signBody(core, FINAL_PLAN, JSON.stringify(planned), signer).signature;
    const files = new Files(core);
    const hashes = shares.map((share) => files.add(share));
    return ask(
      { kind: 'manifest', subject: planId(core, planned), shares: hashes, final },
      files,
      trustee,
    );
  }

  /** Runs the ceremony honestly. */
  async function newEpoch(fields = {}) {
    const manifest = plan(fields);
    const shares = await keyShares(manifest);
    await Promise.all(trustees.map((trustee) => askSignature(manifest, shares, trustee)));
    const keys = await core.combineKeyShares(manifest.rules, shares);
    const hash = (bytes) => toHex(core.sha256(bytes));
    const id = documentId(core, manifestBody(manifest, shares.map(hash), hash(keys)));
    const epoch = { id, manifest, keys, shares };
    return { ...epoch, ...batchTools(epoch, { ask, trustees, crooks, today }) };
  }

  return {
    ...{ root, env, clock, today, wire, trustees, crooks, ask },
    ...{ plan, askKeyShare, keyShareOf, keyShares, askSignature, newEpoch },
    setDay: (day) => clock.set((day + 0.5) * DAY_MS),
    async stop() {
      await Promise.all(trustees.map((trustee) => trustee.stop()));
      await wire.close();
      rmSync(root, { recursive: true, force: true });
    },
  };
}

function batchTools(epoch, { ask, trustees, crooks, today }) {
  const { rules } = epoch.manifest;
  const id = fromHex(epoch.id);
  const verifier = core.BallotVerifier.load(rules, id, epoch.keys);
  const delivered = [];

  async function ballot(entries = [], day = today()) {
    const { verdicts, sum } = await (await verifier).verify([await seal(epoch, day, entries)]);
    return { day, bucket: 0, tag: verdicts[0].tag, sum };
  }

  /** A noise ballot in any trustee's name, from a seed that the operator chooses. */
  async function forgeNoise(index, serial = toHex(randomBytes(16)), seed = core.newSeed()) {
    const made = await core.makeNoiseBallot(rules, id, epoch.keys, index, fromHex(serial), seed);
    return { serial, tag: toHex(made.tag), sum: made.sum };
  }

  async function honestNoise(trustee) {
    const task = { kind: 'noise', subject: epoch.id, stock: [], reserved: delivered, wanted: 1 };
    const { ballots, files } = await ask(task, undefined, trustee);
    const { serial, tag, sum } = peekDocument(NOISE_BALLOT, ballots[0]);
    delivered.push(serial);
    return { serial, tag, sum: files.get(sum) };
  }

  function noise() {
    const forged = crooks.map((_, index) => forgeNoise(trustees.length + index));
    return Promise.all([...trustees.map(honestNoise), ...forged]);
  }

  function compose(ballots, noises, edit = {}) {
    const files = new Files(core);
    const tags = noises.map(({ serial, tag }) => ({ serial, tag }));
    const request = { ...composeRequest(epoch.id, ballots, tags, files), ...edit };
    return { request, files, task: { kind: 'batch', subject: files.add(encodeJson(request)) } };
  }

  /** The first honest trustee's answer. */
  function askShare(ballots, noises, edit = {}) {
    const { task, files } = compose(ballots, noises, edit);
    return ask(task, files);
  }

  function crookShares(ballots, noises) {
    const { request, files } = compose(ballots, noises);
    const tags = batchTags(request, files);
    return Promise.all(
      crooks.map(({ seed }, index) =>
        core.makeDecryptionShare(rules, id, seed, epoch.shares[trustees.length + index], tags),
      ),
    );
  }

  /** What the operator reads from a batch that every trustee agrees to open. */
  async function read(ballots, noises) {
    const { task, files } = compose(ballots, noises);
    const answers = await Promise.all(trustees.map((trustee) => ask(task, files, trustee)));
    const shares = answers.map((answer) => answer.files.get(answer.share));
    const sums = [...ballots, ...noises].map(({ sum }) => sum);
    const all = [...shares, ...(await crookShares(ballots, noises))];
    return core.openBatch(rules, await core.addSums(rules, sums), all, ballots.length);
  }

  const ballots = (count, day) => Promise.all(Array.from({ length: count }, () => ballot([], day)));
  return { ballot, ballots, noise, forgeNoise, askShare, read };
}

/** Hands each trustee one task at a time, and resolves with its answer. */
async function listenForTrustees(secret) {
  const ticket = toHex(randomBytes(16));
  const queues = new Map();
  const queueOf = (key) => queues.get(key) ?? queues.set(key, []).get(key);
  const lastOpened = new Map();
  const app = createApp()
    .get(`${TRUSTEE_ROUTES.tickets}/:key`, (_request, response) => {
      response.json({ version: 1, ticket });
    })
    .post(TRUSTEE_ROUTES.exchange, async (request, response) => {
      const parcel = await readBody(request, 2 ** 26);
      const head = parcelHead(parcel);
      const { trustee, answers, opened, cutoff } = peekDocument(ANSWERS, head);
      if (opened.length > 0) lastOpened.set(trustee, opened.at(-1).request);
      const queue = queueOf(trustee);
      const [answer] = answers;
      if (answer) queue.shift().resolve({ ...answer, cutoff, files: parcelFiles(core, parcel) });
      const next = answer ? undefined : queue[0];
      const fields = {
        replyTo: documentId(core, head.body),
        lastOpened: lastOpened.get(trustee) ?? null,
        tasks: next ? [next.task] : [],
      };
      response.end(pack(trustee, fields, next?.files));
    });

  function pack(trustee, fields = {}, files = new Files(core), signer = secret) {
    const work = { version: 1, trustee, ticket, replyTo: null, lastOpened: null, tasks: [] };
    return encodeParcel(signDocument(core, WORK, { ...work, ...fields }, signer), files);
  }

  return {
    ...(await listen(app, '127.0.0.1', 0)),
    pack,
    ask: (key, task, files) =>
      new Promise((resolve) => queueOf(key).push({ task, files, resolve })),
  };
}
