// Writes what trustees and tallies would, for tests of what is done with totals.
import { randomBytes } from 'node:crypto';
import { SIGMAS } from '../../protocol/manifest.ts';
import { dayOf } from '../../protocol/time.ts';
import { insertManifest } from '../../server/store/manifests.ts';
import { countersOf } from '../../server/store/totals.ts';

const hash = () => randomBytes(32).toString('hex');

/** A manifest of two trustees that starts today, under the network's profile. It has no keys. */
export async function insertEpoch({ store, config, now }) {
  const { profile, layout, minBatch } = config.privacy;
  const [id, firstDay] = [hash(), dayOf(now())];
  const body = JSON.stringify({
    version: 1,
    firstDay,
    lastDay: firstDay + 29,
    rules: { ads: 64, layout, trustees: 2, maxBatch: 16_384, ...SIGMAS[profile] },
    minBatch,
    buckets: { languages: [], countries: [] },
    trustees: ['First', 'Second'].map((name) => ({ name, key: hash() })),
    operatorKey: hash(),
    tokenKey: hash(),
    shares: [hash(), hash()],
    keys: hash(),
  });
  await insertManifest(store, {
    id,
    first_day: firstDay,
    last_day: firstDay + 29,
    body,
    file: hash(),
  });
  return id;
}

/** `counts` maps each ad's id to its views, or to any of its counters. */
export async function insertBatch(store, batch, counts = {}) {
  const id = randomBytes(16).toString('hex');
  const row = {
    id,
    edition: 0,
    first_day: batch.last_day,
    ballots: 2000,
    state: 'final',
    ...batch,
  };
  await store.insertInto('batches').values(row).execute();
  const totals = Object.entries(counts).map(([ad, given]) => {
    const own = typeof given === 'number' ? { views: given } : given;
    return { batch: id, ad, ...countersOf((counter) => own[counter] ?? 0) };
  });
  if (totals.length > 0) await store.insertInto('totals').values(totals).execute();
  return id;
}
