// Ballots that some trustee would refuse. Both kinds arise only from a restore: a trustee's, which
// cuts off the days up to it, or the server's, which forgets batches that were opened.
import { toHex } from '../../protocol/bytes.ts';
import type { BatchState } from './batches.ts';
import { inChunks } from './chunks.ts';
import { epochById } from './manifests.ts';
import type { Store } from './open.ts';

export interface SpentTables {
  /** The K of ballots that a trustee opened for a request of which the server has no record. */
  spent_keys: { manifest: string; key: Uint8Array };
}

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

/** For each ballot, whether taking it would lose its batch. */
export async function refusedByTrustees(
  store: Store,
  manifest: string,
  ballots: readonly { day: number; key: Uint8Array }[],
): Promise<boolean[]> {
  const cutoff = await cutoffDay(store, manifest);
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
  return ballots.map(({ day, key }) => day <= cutoff || spent.has(toHex(key)));
}

/** The batches in this state that hold such a ballot. */
export async function spoiltBatches(store: Store, state: BatchState = 'open'): Promise<string[]> {
  const batches = await store
    .selectFrom('batches')
    .select(['id', 'manifest', 'first_day'])
    .where('state', '=', state)
    .where('ballots', '>', 0)
    .execute();
  const spoilt = new Set<string>();
  for (const manifest of new Set(batches.map((batch) => batch.manifest))) {
    const cutoff = await cutoffDay(store, manifest);
    const withSpent = await store
      .selectFrom('ballots')
      .select('batch')
      .distinct()
      .where('manifest', '=', manifest)
      .where(
        'key',
        'in',
        store.selectFrom('spent_keys').select('key').where('manifest', '=', manifest),
      )
      .execute();
    for (const { id, first_day } of batches.filter((batch) => batch.manifest === manifest)) {
      if (first_day <= cutoff || withSpent.some(({ batch }) => batch === id)) spoilt.add(id);
    }
  }
  return [...spoilt];
}
