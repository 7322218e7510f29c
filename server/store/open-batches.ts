// Changes to batches that are still open: filling, folding, merging and closing.
//
// Whoever changes a batch's ballots first writes its row, which locks it until commit. A batch
// whose lane is null takes no more ballots, so its count and its total sum are fixed.
import { randomBytes, randomUUID } from 'node:crypto';
import type { Bucket } from '../../protocol/bucket.ts';
import type { Batch, BatchTables } from './batches.ts';
import { inChunks } from './chunks.ts';
import { atomically, type Store } from './open.ts';

export type OpenBatch = BatchTables['batches'];
export type BallotRow = BatchTables['ballots'];

/** The ballots that share a manifest, a day and a bucket, and so fill one batch at a time. */
export interface Lane extends Bucket {
  manifest: string;
  day: number;
  /** The bucket as a header states it. */
  bucket: number;
}

export function laneName({ manifest, day, bucket }: Lane): string {
  return `${manifest}/${day}/${bucket}`;
}

/** Locks the lane's batch, after starting one if it has none. */
export async function lockLane(tx: Store, lane: Lane, today: number): Promise<OpenBatch> {
  const { manifest, edition, language, country, day } = lane;
  const batch = await tx
    .insertInto('batches')
    .values({
      id: randomBytes(16).toString('hex'),
      manifest,
      edition,
      language,
      country,
      first_day: day,
      last_day: day,
      ballots: 0,
      state: 'open',
      lane: laneName(lane),
      begun_day: today,
    })
    .onConflict((conflict) => conflict.column('lane').doUpdateSet({ manifest }))
    .returningAll()
    .executeTakeFirstOrThrow();
  if (batch.state === 'open') return batch;
  // A trustee's restore has spoilt it.
  await tx.updateTable('batches').set({ lane: null }).where('id', '=', batch.id).execute();
  return lockLane(tx, lane, today);
}

/** Inserts each ballot whose K is new under its manifest, and returns those K. */
export async function insertBallots(tx: Store, ballots: BallotRow[]): Promise<Uint8Array[]> {
  const inserted = await tx
    .insertInto('ballots')
    .values(ballots.toSorted((a, b) => Buffer.compare(a.key, b.key)))
    .onConflict((conflict) => conflict.columns(['manifest', 'key']).doNothing())
    .returning('key')
    .execute();
  return inserted.map(({ key }) => key);
}

export async function tagOfBallot(
  store: Store,
  manifest: string,
  key: Uint8Array,
): Promise<Uint8Array> {
  const query = store.selectFrom('ballots').select('tag').where('manifest', '=', manifest);
  return (await query.where('key', '=', key).executeTakeFirstOrThrow()).tag;
}

/** Adds to a locked batch the sum of `ballots` new rows. A full batch leaves its lane. */
export async function growBatch(
  tx: Store,
  batch: OpenBatch,
  added: { ballots: number; sum: Uint8Array },
  maxBatch: number,
): Promise<void> {
  const ballots = batch.ballots + added.ballots;
  await insertSum(tx, batch.id, added.sum);
  await tx
    .updateTable('batches')
    .set({ ballots, lane: ballots < maxBatch ? batch.lane : null })
    .where('id', '=', batch.id)
    .execute();
}

export async function deleteIfEmpty(tx: Store, id: string): Promise<void> {
  await tx.deleteFrom('batches').where('id', '=', id).where('ballots', '=', 0).execute();
}

async function insertSum(tx: Store, batch: string, sum: Uint8Array): Promise<string> {
  const id = randomUUID();
  await tx.insertInto('sums').values({ id, batch, sum }).execute();
  return id;
}

export function openBatches(store: Store): Promise<OpenBatch[]> {
  return store
    .selectFrom('batches')
    .selectAll()
    .where('state', '=', 'open')
    .orderBy('first_day')
    .orderBy('id')
    .execute();
}

/** Locks those of the batches that are still open, in the same order on every replica. */
async function lockOpen(tx: Store, ids: readonly string[]): Promise<OpenBatch[]> {
  const locked: OpenBatch[] = [];
  for (const id of ids.toSorted()) {
    const rows = await tx
      .updateTable('batches')
      .set({ state: 'open' })
      .where('id', '=', id)
      .where('state', '=', 'open')
      .returningAll()
      .execute();
    locked.push(...rows);
  }
  return locked;
}

/** The open batches that have at least `rows` sums. */
export function batchesToFold(
  store: Store,
  rows: number,
): Promise<Pick<Batch, 'id' | 'manifest'>[]> {
  return store
    .selectFrom('batches')
    .innerJoin('sums', 'sums.batch', 'batches.id')
    .select(['batches.id', 'batches.manifest'])
    .where('state', '=', 'open')
    .groupBy(['batches.id', 'batches.manifest'])
    .having(({ fn }) => fn.countAll(), '>=', rows)
    .execute();
}

export async function sumIds(store: Store, batch: string): Promise<string[]> {
  const rows = await store.selectFrom('sums').select('id').where('batch', '=', batch).execute();
  return rows.map(({ id }) => id);
}

export async function readSums(store: Store, ids: string[]): Promise<Uint8Array[]> {
  const rows = await store.selectFrom('sums').select('sum').where('id', 'in', ids).execute();
  return rows.map(({ sum }) => sum);
}

/** Puts `total` in the place of its parts, and returns its id: null if any part has moved. */
export function replaceSums(
  store: Store,
  batch: string,
  parts: string[],
  total: Uint8Array,
): Promise<string | null> {
  return atomically(store, async (tx) => {
    if ((await lockOpen(tx, [batch])).length === 0) return null;
    const present = new Set(await sumIds(tx, batch));
    if (!parts.every((id) => present.has(id))) return null;
    await tx.deleteFrom('sums').where('id', 'in', parts).execute();
    return insertSum(tx, batch, total);
  });
}

/**
 * Takes batches out of their lanes and makes one of them. It does nothing if another job has taken
 * any, or if they have together grown past `maxBatch` since the caller looked.
 */
export function sealBatches(store: Store, ids: string[], maxBatch: number): Promise<void> {
  return atomically(store, async (tx) => {
    const parts = (await lockOpen(tx, ids)).filter(({ lane }) => lane !== null);
    const ballots = parts.reduce((count, part) => count + part.ballots, 0);
    // The largest keeps its id, so that the fewest rows move.
    const [kept, ...others] = parts.sort((a, b) => b.ballots - a.ballots);
    if (!kept || parts.length < ids.length || ballots > maxBatch) return;

    for (const gone of inChunks(others.map(({ id }) => id))) {
      await tx.updateTable('ballots').set({ batch: kept.id }).where('batch', 'in', gone).execute();
      await tx.updateTable('sums').set({ batch: kept.id }).where('batch', 'in', gone).execute();
      await tx.deleteFrom('batches').where('id', 'in', gone).execute();
    }
    const shared = (field: 'language' | 'country'): string | null =>
      parts.every((part) => part[field] === kept[field]) ? kept[field] : null;
    await tx
      .updateTable('batches')
      .set({
        ballots,
        lane: null,
        language: shared('language'),
        country: shared('country'),
        first_day: Math.min(...parts.map((part) => part.first_day)),
        last_day: Math.max(...parts.map((part) => part.last_day)),
      })
      .where('id', '=', kept.id)
      .execute();
  });
}

/** Hands a sealed batch to the trustees, if it is down to one sum. */
export function markClosed(store: Store, id: string): Promise<boolean> {
  return atomically(store, async (tx) => {
    const [batch] = await lockOpen(tx, [id]);
    if (batch?.lane !== null || (await sumIds(tx, id)).length !== 1) return false;
    await tx.updateTable('batches').set({ state: 'closed' }).where('id', '=', id).execute();
    return true;
  });
}

/** Gives up on an open batch, unless it has changed since the caller looked. */
export function markUnopened(store: Store, { id, ballots }: Batch): Promise<boolean> {
  return atomically(store, async (tx) => {
    const [batch] = await lockOpen(tx, [id]);
    if (batch?.ballots !== ballots) return false;
    await tx
      .updateTable('batches')
      .set({ state: 'unopened', lane: null })
      .where('id', '=', id)
      .execute();
    await tx.deleteFrom('sums').where('batch', '=', id).execute();
    return true;
  });
}
