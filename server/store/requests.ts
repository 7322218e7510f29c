// A closed batch's way to its totals: the request to the trustees, and their shares.
import type { Batch, BatchTables } from './batches.ts';
import { inChunks } from './chunks.ts';
import { atomically, type Store } from './open.ts';
import { markUnopened } from './open-batches.ts';

export interface RequestTables {
  /** `id`, `keys` and `proofs` name files. Once final, `file` is the request with all signatures. */
  requests: {
    batch: string;
    id: string;
    keys: string;
    proofs: string;
    file: string | null;
    /** Every slot's counters as i32le. Unlike the `totals` table, it has slots with no ad too. */
    totals: Uint8Array | null;
  };
  decryption_shares: { request: string; trustee: string; signature: string; share: Uint8Array };
  /** Why a batch was not opened, if not for being too small. */
  losses: { batch: string; reason: string };
}

export interface ClosedBatch extends Batch {
  /** Null until its noise is chosen. */
  request: { id: string; keys: string; proofs: string } | null;
  /** The keys of the trustees whose shares are in. */
  answered: string[];
}

/** Oldest first. */
export async function closedBatches(store: Store): Promise<ClosedBatch[]> {
  const rows = await store
    .selectFrom('batches')
    .leftJoin('requests', 'requests.batch', 'batches.id')
    .leftJoin('decryption_shares', 'decryption_shares.request', 'requests.id')
    .selectAll('batches')
    .select(['requests.id as request', 'keys', 'proofs', 'trustee'])
    .where('state', '=', 'closed')
    .orderBy('first_day')
    .orderBy('batches.id')
    .execute();
  const batches = new Map<string, ClosedBatch>();
  for (const { request: id, keys, proofs, trustee, ...batch } of rows) {
    const request = id && keys && proofs ? { id, keys, proofs } : null;
    const closed = batches.get(batch.id) ?? { ...batch, request, answered: [] };
    if (trustee) closed.answered.push(trustee);
    batches.set(batch.id, closed);
  }
  return [...batches.values()];
}

/** Ordered by K within a group, so that the public list says nothing of who sent when. */
export function ballotsOfBatch(
  store: Store,
  batch: string,
): Promise<{ day: number; bucket: number; tag: Uint8Array }[]> {
  return store
    .selectFrom('ballots')
    .select(['day', 'bucket', 'tag'])
    .where('batch', '=', batch)
    .orderBy('day')
    .orderBy('bucket')
    .orderBy('key')
    .execute();
}

export async function sumOfBatch(store: Store, batch: string): Promise<Uint8Array> {
  const query = store.selectFrom('sums').select('sum').where('batch', '=', batch);
  return (await query.executeTakeFirstOrThrow()).sum;
}

/** False if the batch has a request already. */
export async function insertRequest(
  store: Store,
  request: Omit<RequestTables['requests'], 'file' | 'totals'>,
): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await store
    .insertInto('requests')
    .values(request)
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  return numInsertedOrUpdatedRows === 1n;
}

/** Frees a batch for a request with other noise. False if a trustee has given a share of this one. */
export function withdrawRequest(store: Store, id: string): Promise<boolean> {
  return atomically(store, async (tx) => {
    const shares = tx.selectFrom('decryption_shares').select('request').where('request', '=', id);
    const withdrawn = await tx
      .deleteFrom('requests')
      .where('id', '=', id)
      .where('id', 'not in', shares)
      .returning('batch')
      .executeTakeFirst();
    if (withdrawn) await tx.deleteFrom('noise').where('batch', '=', withdrawn.batch).execute();
    return withdrawn !== undefined;
  });
}

export async function isKnownRequest(store: Store, id: string): Promise<boolean> {
  const query = store.selectFrom('requests').select('id').where('id', '=', id);
  return (await query.executeTakeFirst()) !== undefined;
}

export async function insertShare(
  store: Store,
  share: RequestTables['decryption_shares'],
): Promise<void> {
  await store
    .insertInto('decryption_shares')
    .values(share)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export function sharesOfRequest(
  store: Store,
  request: string,
): Promise<RequestTables['decryption_shares'][]> {
  return store.selectFrom('decryption_shares').selectAll().where('request', '=', request).execute();
}

async function leaveClosed(tx: Store, batch: string, state: Batch['state']): Promise<boolean> {
  const { numUpdatedRows } = await tx
    .updateTable('batches')
    .set({ state })
    .where('id', '=', batch)
    .where('state', '=', 'closed')
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

/** Does nothing if the batch is no longer closed, so totals are written once. */
export function finishBatch(
  store: Store,
  batch: string,
  opened: { file: string; totals: Uint8Array },
  rows: BatchTables['totals'][],
): Promise<void> {
  return atomically(store, async (tx) => {
    if (!(await leaveClosed(tx, batch, 'final'))) return;
    await tx.updateTable('requests').set(opened).where('batch', '=', batch).execute();
    await tx.updateTable('noise').set({ state: 'used' }).where('batch', '=', batch).execute();
    for (const chunk of inChunks(rows)) await tx.insertInto('totals').values(chunk).execute();
  });
}

/** A trustee that has not spent the batch's noise ballot will offer it again. */
export function abandonBatch(store: Store, batch: string, reason: string): Promise<void> {
  return atomically(store, async (tx) => {
    if (!(await leaveClosed(tx, batch, 'unopened'))) return;
    await tx.insertInto('losses').values({ batch, reason }).execute();
    await tx.deleteFrom('noise').where('batch', '=', batch).execute();
  });
}

export function abandonOpenBatch(store: Store, batch: Batch, reason: string): Promise<void> {
  return atomically(store, async (tx) => {
    if (!(await markUnopened(tx, batch))) return;
    await tx.insertInto('losses').values({ batch: batch.id, reason }).execute();
  });
}

export async function finalBatch(
  store: Store,
  batch: string,
): Promise<(Batch & { file: string; totals: Uint8Array }) | null> {
  const row = await store
    .selectFrom('batches')
    .innerJoin('requests', 'requests.batch', 'batches.id')
    .selectAll('batches')
    .select(['file', 'totals'])
    .where('batches.id', '=', batch)
    .executeTakeFirst();
  return row?.file && row.totals ? { ...row, file: row.file, totals: row.totals } : null;
}

/** The signed requests of the final batches that span a day. */
export async function openedFiles(store: Store, manifest: string, day: number): Promise<string[]> {
  const rows = await store
    .selectFrom('batches')
    .innerJoin('requests', 'requests.batch', 'batches.id')
    .select('file')
    .where('manifest', '=', manifest)
    .where('first_day', '<=', day)
    .where('last_day', '>=', day)
    .orderBy('file')
    .execute();
  return rows.flatMap(({ file }) => file ?? []);
}

/** Every batch of these manifests, oldest first, with the reason if the trustees' step lost it. */
export async function batchesOfManifests(
  store: Store,
  manifests: string[],
): Promise<(Batch & { reason: string | null })[]> {
  if (manifests.length === 0) return [];
  return store
    .selectFrom('batches')
    .leftJoin('losses', 'losses.batch', 'batches.id')
    .selectAll('batches')
    .select('reason')
    .where('manifest', 'in', manifests)
    .orderBy('first_day')
    .orderBy('batches.id')
    .execute();
}
