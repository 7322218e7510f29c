// Ballots that some trustee would refuse. Both kinds arise only from a restore: a trustee's, which
// cuts off the days up to it, or the server's, which forgets batches that were opened.
import { toHex } from '../../protocol/bytes.ts';
import type { Batch } from './batches.ts';
import { inChunks } from './chunks.ts';
import { epochById } from './manifests.ts';
import type { Store } from './open.ts';
import type { Verdict } from './tokens.ts';

export interface SpentTables {
  /** The K of ballots that a trustee opened for a request of which the server has no record. */
  spent_keys: { manifest: string; key: Uint8Array; trustee: string };
}

const BEFORE_RESTORE: Verdict = {
  verdict: 'before_restore',
  detail: 'a trustee was restored from a backup, and no longer opens ballots of this day',
};

const SPENT: Verdict = {
  verdict: 'ballot_spent',
  detail: 'the trustees have already opened a batch that holds this ballot',
};

export async function insertSpentKeys(
  store: Store,
  manifest: string,
  trustee: string,
  keys: Uint8Array[],
): Promise<void> {
  for (const chunk of inChunks(keys)) {
    await store
      .insertInto('spent_keys')
      .values(chunk.map((key) => ({ manifest, key, trustee })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** The trustees of this manifest that have cut days off, each with the last of them. */
async function cutoffsOf(
  store: Store,
  manifest: string,
): Promise<{ key: string; cutoff: number }[]> {
  const restored = await store
    .selectFrom('trustees')
    .select(['key', 'cutoff'])
    .where('cutoff', 'is not', null)
    .execute();
  if (restored.length === 0) return [];
  const listed = (await epochById(store, manifest))?.manifest.trustees.map(({ key }) => key) ?? [];
  return restored.flatMap(({ key, cutoff }) =>
    cutoff !== null && listed.includes(key) ? { key, cutoff } : [],
  );
}

/** Those of one day's ballots that would lose their batch, each with the verdict that it gets. */
export async function refusedByTrustees<Ballot extends { key: Uint8Array }>(
  store: Store,
  { manifest, day }: { manifest: string; day: number },
  ballots: readonly Ballot[],
): Promise<Map<Ballot, Verdict>> {
  if ((await cutoffsOf(store, manifest)).some(({ cutoff }) => day <= cutoff)) {
    return new Map(ballots.map((ballot) => [ballot, BEFORE_RESTORE]));
  }
  const spent = new Set<string>();
  for (const chunk of inChunks(ballots.map(({ key }) => key))) {
    const rows = await store
      .selectFrom('spent_keys')
      .select('key')
      .where('manifest', '=', manifest)
      .where('key', 'in', chunk)
      .execute();
    for (const { key } of rows) spent.add(toHex(key));
  }
  const refused = ballots.filter(({ key }) => spent.has(toHex(key)));
  return new Map(refused.map((ballot) => [ballot, SPENT]));
}

export interface SpoiltBatch {
  batch: Batch;
  /** The keys of the trustees on whose word it is lost. */
  refusers: string[];
}

/** The open and closed batches that hold such a ballot. */
export async function spoiltBatches(store: Store): Promise<SpoiltBatch[]> {
  const batches = await store
    .selectFrom('batches')
    .selectAll()
    .where('state', 'in', ['open', 'closed'])
    .where('ballots', '>', 0)
    .execute();
  const spoilt: SpoiltBatch[] = [];
  for (const manifest of new Set(batches.map((batch) => batch.manifest))) {
    const cutoffs = await cutoffsOf(store, manifest);
    const spent = store.selectFrom('spent_keys').select('key').where('manifest', '=', manifest);
    const withSpent = await store
      .selectFrom('ballots')
      .innerJoin('spent_keys', (join) =>
        join
          .onRef('spent_keys.manifest', '=', 'ballots.manifest')
          .onRef('spent_keys.key', '=', 'ballots.key'),
      )
      .select(['batch', 'trustee'])
      .distinct()
      .where('ballots.manifest', '=', manifest)
      .where('ballots.key', 'in', spent)
      .execute();
    for (const batch of batches.filter((one) => one.manifest === manifest)) {
      const refusers = [
        ...cutoffs.flatMap(({ key, cutoff }) => (batch.first_day <= cutoff ? key : [])),
        ...withSpent.flatMap((row) => (row.batch === batch.id ? row.trustee : [])),
      ];
      if (refusers.length > 0) spoilt.push({ batch, refusers });
    }
  }
  return spoilt;
}
