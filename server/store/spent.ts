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
  spent_keys: { manifest: string; key: Uint8Array };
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
  keys: Uint8Array[],
): Promise<void> {
  for (const chunk of inChunks(keys)) {
    await store
      .insertInto('spent_keys')
      .values(chunk.map((key) => ({ manifest, key })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** The last day that a trustee of this manifest has cut off, or -1. */
async function cutoffDay(store: Store, manifest: string): Promise<number> {
  const restored = await store
    .selectFrom('trustees')
    .select(['key', 'cutoff'])
    .where('cutoff', 'is not', null)
    .execute();
  if (restored.length === 0) return -1;
  const listed = (await epochById(store, manifest))?.manifest.trustees.map(({ key }) => key) ?? [];
  const days = restored.filter(({ key }) => listed.includes(key)).map(({ cutoff }) => cutoff ?? -1);
  return Math.max(-1, ...days);
}

/** Those of one day's ballots that would lose their batch, each with the verdict that it gets. */
export async function refusedByTrustees<Ballot extends { key: Uint8Array }>(
  store: Store,
  { manifest, day }: { manifest: string; day: number },
  ballots: readonly Ballot[],
): Promise<Map<Ballot, Verdict>> {
  if (day <= (await cutoffDay(store, manifest))) {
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

/** The open and closed batches that hold such a ballot. */
export async function spoiltBatches(store: Store): Promise<Batch[]> {
  const batches = await store
    .selectFrom('batches')
    .selectAll()
    .where('state', 'in', ['open', 'closed'])
    .where('ballots', '>', 0)
    .execute();
  const spoilt: Batch[] = [];
  for (const manifest of new Set(batches.map((batch) => batch.manifest))) {
    const cutoff = await cutoffDay(store, manifest);
    const spent = store.selectFrom('spent_keys').select('key').where('manifest', '=', manifest);
    const withSpent = await store
      .selectFrom('ballots')
      .select('batch')
      .distinct()
      .where('manifest', '=', manifest)
      .where('key', 'in', spent)
      .execute();
    const isSpoilt = ({ id, first_day }: Batch): boolean =>
      first_day <= cutoff || withSpent.some(({ batch }) => batch === id);
    spoilt.push(...batches.filter((batch) => batch.manifest === manifest && isSpoilt(batch)));
  }
  return spoilt;
}
