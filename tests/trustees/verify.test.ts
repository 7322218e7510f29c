// Audit bundles from a real network, as they are and as a dishonest operator would alter them.
import { copyFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as core from '#core/node.js';
import { fromHex, toHex } from '../../protocol/bytes.ts';
import { COUNTERS, MANIFEST } from '../../protocol/manifest.ts';
import { filePath } from '../../protocol/routes.ts';
import {
  documentId,
  openDocument,
  peekDocument,
  signBody,
  signDocument,
} from '../../protocol/signed.ts';
import {
  BATCH_REQUEST,
  listsKey,
  NOISE_BALLOT,
  openingsPath,
} from '../../protocol/trustee-batch.ts';
import { SUM_STATEMENT } from '../../protocol/trustee-bundle.ts';
import { fingerprint } from '../../protocol/trustee-charter.ts';
import { charterOf } from '../../server/epochs/plan.ts';
import { auditBundle } from '../../server/tally/bundle.ts';
import { verifyBundle } from '../../server/tally/verify.ts';
import { readKeys } from '../../trustee/keys.ts';
import { blindtab } from '../support/cli.ts';
import { tempDir } from '../support/folders.ts';
import { cast, currentEpoch, entry, seal } from './ballots.ts';
import { refusedWith } from './cli.ts';
import { tallyNetwork } from './network.ts';

let network = null;
let kept = null;
let receipts = null;
let whole = null;
let other = null;
let alders = null;

beforeAll(async () => {
  network = await tallyNetwork({
    privacy: { profile: 'noised', minBatch: 2 },
    noise: { stock: 1 },
    ingest: { keepBallots: 'kept' },
  });
  kept = join(network.dir, 'kept');
  await network.addAds();
  await network.settle();
  const entries = [entry(await network.slotOf('tea')), entry(await network.slotOf('maps'))];
  receipts = [];
  for (const day of [0, 1]) {
    network.setDay(day);
    receipts.push(await cast(network, entries), await cast(network, []));
    await network.settle();
  }
  const [first, second] = await network.batches();
  whole = await auditBundle(network.context, first.id, null);
  other = await auditBundle(network.context, second.id, null);
  const path = join(network.dir, 'alder.json');
  await network.operator('epoch', 'bundle', first.id, path, '--advertiser', 'Alder');
  alders = JSON.parse(readFileSync(path, 'utf8'));
});
afterAll(() => network.stop());

function outcome(bundle, options = {}) {
  return verifyBundle(bundle, options).then(
    () => 'verified',
    ({ code, message }) => `${code}: ${message}`,
  );
}

function withRow(bundle, index, change) {
  return { ...bundle, totals: bundle.totals.with(index, { ...bundle.totals[index], ...change }) };
}

function fileOf({ files }, hash) {
  const all = files.map((text) => Buffer.from(text, 'base64'));
  return all.find((bytes) => toHex(core.sha256(bytes)) === hash);
}

function verifyFile(bundle, ...args) {
  const path = join(tempDir(), 'bundle.json');
  writeFileSync(path, JSON.stringify(bundle));
  return blindtab(['verify', path, ...args]);
}

test('verify says what it checked, and what it did not', async () => {
  const { status, stdout } = await verifyFile(whole);
  const [checked, notChecked] = stdout.split('Did not check');
  expect(status).toBe(0);
  expect(checked).toContain("the totals of all slots are the decryption of the operator's sum");
  expect(notChecked).toMatch(/fingerprint.*the sum is their sum.*noise.*real devices/s);

  const print = fingerprint(core, charterOf(network.context));
  const full = await verifyFile(whole, '--ballots', kept, '--fingerprint', print, '--json');
  expect(JSON.parse(full.stdout).checked.join()).toMatch(/fingerprint.*the sum is their sum/);
  expect(await outcome(whole, { fingerprint: '0000' })).toMatch(/^bad_fingerprint/);
});

test('changing any one total makes verify fail', async () => {
  const { views } = whole.totals[0];
  expect(await verifyFile(withRow(whole, 0, { views: views + 1 }))).toMatchObject(
    refusedWith('bad_totals'),
  );
  // Every counter of the first slot and the advertiser's, and one of each other slot in turn.
  const cells = [
    ...COUNTERS.flatMap((name) => [whole, alders].map((bundle) => [bundle, 0, name])),
    ...whole.totals.map((_, row) => [whole, row, COUNTERS[row % 8]]),
  ];
  for (const [bundle, row, name] of cells) {
    const changed = withRow(bundle, row, { [name]: bundle.totals[row][name] + (row % 2 ? 1 : -1) });
    expect(await outcome(changed), `${name} of row ${row}`).toMatch(/^bad_totals/);
  }
});

test('so does moving a count between counters that share a ciphertext', async () => {
  const { maxBatch, trustees, viewSigma } = (await currentEpoch(network.context)).manifest.rules;
  const radix = 3 * maxBatch + 14 * trustees * viewSigma + 1;
  const { views, clicks } = whole.totals[0];
  const samePoint = withRow(whole, 0, { views: views + radix, clicks: clicks - 1 });
  expect(await outcome(samePoint)).toMatch(/^bad_totals/);
});

test('so does dropping, repeating, renaming or smuggling in a row', async () => {
  const [first, second, ...rest] = whole.totals;
  const birchs = whole.totals.find(({ ad }) => ad !== null && ad !== alders.totals[0].ad);
  for (const bundle of [
    { ...whole, totals: [second, ...rest] },
    { ...whole, totals: [{ ...first, views: 9999 }, ...whole.totals] },
    { ...whole, totals: [...whole.totals, { ...first, slot: 64, ad: null }] },
    withRow(whole, 0, { ad: 'ab'.repeat(8) }),
    { ...alders, totals: [...alders.totals, { ...birchs, ad: null }] },
  ]) {
    expect(await outcome(bundle)).toMatch(/^bad_totals/);
  }
});

test('a missing signature, or a part from another batch, names the party', async () => {
  const unsigned = ({ body, signatures }) => ({ body, signatures: signatures.slice(0, 1) });
  const mixed = (parts) => outcome({ ...whole, files: [...whole.files, ...other.files], ...parts });
  expect(await mixed({ manifest: unsigned(whole.manifest) })).toMatch(/manifest lacks.*Trustee 2/);
  expect(await mixed({ request: unsigned(whole.request) })).toMatch(/request lacks.*Trustee 2/);
  expect(await mixed({ shares: whole.shares.with(1, other.shares[1]) })).toMatch(
    /^bad_share.*Trustee 2/,
  );
  expect(await mixed({ noise: whole.noise.with(0, other.noise[0]) })).toMatch(
    /^bad_noise.*Trustee 1/,
  );
  expect(await mixed({ statement: other.statement })).toMatch(/^bad_bundle/);
  expect(await mixed({ statement: { ...whole.statement, signatures: [] } })).toMatch(
    /the operator/,
  );
  expect(await mixed({ files: whole.files.slice(1) })).toMatch(/^not_found/);
});

test('a false part fails though the operator and every trustee have signed it', async () => {
  const files = await Promise.all(network.trustees.map(({ dir }) => readKeys(dir)));
  const trustees = files.map(({ contents }) => fromHex(contents.signing));
  function altered(kind, signed, change, signers = trustees) {
    const body = JSON.stringify({ ...peekDocument(kind, signed), ...change });
    return { body, signatures: signers.map((secret) => signBody(core, kind, body, secret)) };
  }
  const manifest = (change) =>
    outcome({ ...whole, manifest: altered(MANIFEST, whole.manifest, change) });
  const noise = (change, signers) =>
    outcome({
      ...whole,
      noise: whole.noise.with(0, altered(NOISE_BALLOT, whole.noise[0], change, signers)),
    });
  function request(change) {
    const signed = altered(BATCH_REQUEST, whole.request, change);
    const about = { request: documentId(core, signed.body) };
    const statement = altered(SUM_STATEMENT, whole.statement, about, [
      network.context.keys.signing,
    ]);
    return outcome({ ...whole, request: signed, statement });
  }
  const zeros = (bytes) => '00'.repeat(bytes);
  const { shares } = peekDocument(MANIFEST, whole.manifest);
  const [group] = peekDocument(BATCH_REQUEST, whole.request).groups;

  expect(await manifest({ shares: shares.toReversed() })).toMatch(/^bad_key_share/);
  expect(await manifest({ keys: zeros(32) })).toMatch(/^bad_manifest/);
  expect(await request({})).toBe('verified');
  expect(await request({ manifest: zeros(32) })).toMatch(/^bad_bundle/);
  expect(await request({ noise: [] })).toMatch(/^bad_noise/);
  expect(await request({ groups: [{ ...group, bucket: 1 }] })).toMatch(/^bad_tag/);
  for (const change of [{ manifest: zeros(32) }, { serial: zeros(16) }, { tag: zeros(96) }]) {
    expect(await noise(change)).toMatch(/^bad_noise/);
  }
  expect(await noise({}, trustees.slice(1))).toMatch(/^bad_signature/);
});

test("an advertiser's bundle verifies, and its sum is blank for every other slot", async () => {
  expect(await outcome(alders)).toBe('verified');
  expect(await outcome(alders, { ballots: kept })).toBe('verified');
  expect(alders.totals).toEqual([whole.totals[await network.slotOf('tea')]]);
  const sum = fileOf(alders, peekDocument(SUM_STATEMENT, alders.statement).sum);
  const points = sum.subarray(1).toString('hex').match(/.{64}/g);
  expect(points.filter((point) => /[^0]/.test(point))).toHaveLength(3);
  expect(fileOf(alders, peekDocument(SUM_STATEMENT, whole.statement).sum)).toBeUndefined();
});

test('only kept ballots expose an operator that adds a view to its own sum', async () => {
  const epoch = await currentEpoch(network.context);
  const { rules } = epoch.manifest;
  const statement = peekDocument(SUM_STATEMENT, whole.statement);
  const oneView = Buffer.alloc(fileOf(whole, statement.sum).length);
  oneView.write('01e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76', 'hex');
  const sum = await core.addSums(rules, [fileOf(whole, statement.sum), oneView]);
  const restated = { ...statement, sum: toHex(core.sha256(sum)) };
  const inflated = {
    ...withRow(whole, 0, { views: whole.totals[0].views + 1 }),
    statement: signDocument(core, SUM_STATEMENT, restated, network.context.keys.signing),
    files: [...whole.files, Buffer.from(sum).toString('base64')],
  };
  expect(await outcome(inflated)).toBe('verified');
  expect(await outcome(inflated, { ballots: kept })).toMatch(/^bad_bundle.*not the sum/);

  const copy = tempDir();
  cpSync(kept, copy, { recursive: true });
  const stranger = join(copy, 'stranger');
  writeFileSync(stranger, await seal(epoch, receipts[0].day, []));
  for (const name of readdirSync(join(copy, epoch.id))) {
    copyFileSync(stranger, join(copy, epoch.id, name));
  }
  expect(await outcome(whole, { ballots: copy })).toMatch(/^bad_proof/);
});

test('a device finds its K in a list that every trustee signed, without naming it', async () => {
  const get = (path) => fetch(network.url + path);
  const [mine, , nextDays] = receipts;
  const { batches } = await (await get(openingsPath(mine.manifest, mine.day))).json();
  expect(batches).toHaveLength(1);
  const signed = await (await get(filePath(batches[0]))).json();
  const request = openDocument(core, BATCH_REQUEST, signed, network.pins.trustees);
  const keys = new Uint8Array(await (await get(filePath(request.keys))).arrayBuffer());
  expect(listsKey(request, keys, mine)).toBe(true);
  expect(listsKey(request, keys, { ...mine, key: nextDays.key })).toBe(false);
  expect(listsKey(request, keys, { ...mine, bucket: 1 })).toBe(false);
  expect(listsKey(request, keys, { ...mine, day: nextDays.day })).toBe(false);
});

test('an advertiser with no ad in a batch gets no bundle of it', async () => {
  const [{ id }] = await network.batches();
  await expect(auditBundle(network.context, id, [])).rejects.toThrow('counts none of the ads');
});
