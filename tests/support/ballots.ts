// Real ballots for an epoch whose only trustee is the test, so that it can open any sum itself.
import { randomBytes } from 'node:crypto';
import * as core from '#core/node.js';
import { encodeBucket } from '../../protocol/bucket.ts';
import { fromHex, toHex, toUtf8 } from '../../protocol/bytes.ts';
import { SIGMAS } from '../../protocol/manifest.ts';
import { documentId } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import { encodeUpload } from '../../protocol/upload.ts';
import { putFile } from '../../server/store/files.ts';
import { insertManifest } from '../../server/store/manifests.ts';

export const BUCKETS = { languages: ['de', 'en', 'fr'], countries: ['CH', 'DE', 'FR', 'US'] };

export function viewsOf(slot, views = 1) {
  return { slot, views, firstView: false, reason: 'none', click: 'none', conversion: 'none' };
}

/** Stores a manifest that starts today. */
export async function testEpoch({ store, keys: operator, now }, terms = {}) {
  const { ads = 4, layout = 'full', minBatch = 1, maxBatch = 1000, days = 3 } = terms;
  const rules = { ads, layout, trustees: 1, maxBatch, ...SIGMAS.exact };
  const seed = core.newSeed();
  const signer = core.signingPublicKey(core.newSigningKey());
  const share = await core.makeKeyShare(rules, randomBytes(32), signer, seed);
  const keys = await core.combineKeyShares(rules, [share]);
  const firstDay = dayOf(now());
  const manifest = {
    version: 1,
    firstDay,
    lastDay: firstDay + days - 1,
    rules,
    minBatch,
    buckets: BUCKETS,
    trustees: [{ name: 'Test trustee', key: toHex(signer) }],
    operatorKey: toHex(core.signingPublicKey(operator.signing)),
    tokenKey: toHex(core.tokenPublicKey(operator.token)),
    shares: [await putFile(store, share)],
    keys: await putFile(store, keys),
  };
  const body = JSON.stringify(manifest);
  const id = documentId(core, body);
  const manifestId = fromHex(id);
  const file = await putFile(store, toUtf8(JSON.stringify({ body, signatures: [] })));
  await insertManifest(store, { id, first_day: firstDay, last_day: manifest.lastDay, body, file });

  /** A new device's tokens for one day. */
  async function tokens(day = dayOf(now())) {
    const { state, request } = await core.requestDayTokens(1);
    const reply = await core.issueDayTokens(operator.token, manifestId, day, request);
    const publicKey = fromHex(manifest.tokenKey);
    return (await core.finishDayTokens(publicKey, manifestId, day, state, reply))[0];
  }

  async function newPad() {
    const secret = core.newPadSecret();
    const slices = Array.from({ length: core.ballotShape(rules).padSlices }, (_, index) =>
      core.padSlice(rules, keys, secret, index),
    );
    return { secret, bytes: Buffer.concat(await Promise.all(slices)) };
  }

  /** The upload of a ballot. Ballots that share a `pad` share their K. */
  async function ballot({ entries = [viewsOf(0)], day = dayOf(now()), ...chosen } = {}) {
    const token = chosen.token ?? (await tokens(day)).ballot;
    const pad = chosen.pad ?? (await newPad());
    const bucket = encodeBucket({ edition: 0, language: null, country: null, ...chosen.bucket });
    const header = { manifestId, day, bucket, binding: token.slice(0, 32), ...chosen.header };
    const payload = await core.sealBallot(rules, keys, pad.secret, pad.bytes, header, entries);
    return encodeUpload({ manifest: id, day, token, payload });
  }

  /** Decrypts a batch from its stored tags and sums: the views of each slot. */
  async function viewsIn(batch, from = store) {
    const rows = await from.selectFrom('ballots').selectAll().where('batch', '=', batch).execute();
    const sums = await from.selectFrom('sums').select('sum').where('batch', '=', batch).execute();
    const groups = new Map();
    for (const { day, bucket, tag } of rows) {
      const { tags } = groups.get(`${day}/${bucket}`) ?? { tags: Buffer.of() };
      groups.set(`${day}/${bucket}`, { day, bucket, tags: Buffer.concat([tags, tag]) });
    }
    const tags = { groups: [...groups.values()], noise: [] };
    const opening = await core.makeDecryptionShare(rules, manifestId, seed, share, tags);
    const sum = await core.addSums(
      rules,
      sums.map(({ sum }) => sum),
    );
    const totals = await core.openBatch(rules, sum, [opening], rows.length);
    return Array.from({ length: ads }, (_, slot) => totals[8 * slot]);
  }

  /** The views of each slot over every batch that has a sum. */
  async function views(from = store) {
    const totals = new Array(ads).fill(0);
    const batches = await allBatches(from);
    for (const batch of batches.filter((b) => b.manifest === id && b.state !== 'unopened')) {
      for (const [slot, count] of (await viewsIn(batch.id, from)).entries()) totals[slot] += count;
    }
    return totals;
  }

  return { id, manifest, rules, keys, tokens, newPad, ballot, viewsIn, views };
}

/** The largest first. */
export function allBatches(store) {
  return store.selectFrom('batches').selectAll().orderBy('ballots', 'desc').execute();
}

/** Damages the proof's last scalar, and leaves every encoding valid. */
export function forged(upload) {
  const copy = upload.slice();
  copy[copy.length - 32] ^= 1;
  return copy;
}

export function times(count, make) {
  return Promise.all(Array.from({ length: count }, (_, index) => make(index)));
}
