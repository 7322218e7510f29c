// Real ballots for an epoch whose only trustee is the test, so that it can open any sum itself.
import { randomBytes } from 'node:crypto';
import * as core from '#core/node.js';
import { ballotPress } from '../../demo/ballots.ts';
import { fromHex, toHex, toUtf8 } from '../../protocol/bytes.ts';
import { SIGMAS } from '../../protocol/manifest.ts';
import { documentId } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import { putFile } from '../../server/store/files.ts';
import { insertManifest } from '../../server/store/manifests.ts';

export const BUCKETS = { languages: ['de', 'en', 'fr'], countries: ['CH', 'DE', 'FR', 'US'] };

export { viewsOf } from '../../demo/ballots.ts';

/** Stores a manifest that starts today. */
export async function testEpoch(context, terms = {}) {
  const { store, keys: operator, now } = context;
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

  return { id, manifest, rules, viewsIn, views, ...(await ballotPress(context, { id, manifest })) };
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
