// The ledger: what each opened batch added to each paid campaign's bill.
import type { Counters } from '../../protocol/manifest.ts';
import type { Batch } from './batches.ts';
import { inChunks } from './chunks.ts';
import type { Store } from './open.ts';

export interface Charge {
  campaign: string;
  batch: string;
  /** The batch's last day. */
  day: number;
  views: number;
  clicks: number;
  /** Of the noise in those two counts. */
  view_variance: number;
  click_variance: number;
  /** The steps in the campaign's billed and free delivery. Noise can make either negative. */
  amount: number;
  free: number;
  invoice: string | null;
}

export interface ChargeTables {
  /** Batches whose charges are in the ledger, with the views of all their ads. */
  billed_batches: { batch: string; views: number };
  charges: Charge;
}

/** Oldest first. */
export function unbilledBatches(store: Store): Promise<Batch[]> {
  return store
    .selectFrom('batches')
    .leftJoin('billed_batches', 'billed_batches.batch', 'batches.id')
    .selectAll('batches')
    .where('state', '=', 'final')
    .where('billed_batches.batch', 'is', null)
    .orderBy('last_day')
    .orderBy('id')
    .execute();
}

export function totalsOfBatch(store: Store, batch: string): Promise<({ ad: string } & Counters)[]> {
  return store.selectFrom('totals').selectAll().where('batch', '=', batch).execute();
}

/** False if another process has billed the batch. */
export async function claimBatch(tx: Store, batch: string, views: number): Promise<boolean> {
  const claimed = await tx
    .insertInto('billed_batches')
    .values({ batch, views })
    .onConflict((conflict) => conflict.column('batch').doNothing())
    .returning('batch')
    .executeTakeFirst();
  return claimed !== undefined;
}

export async function insertCharges(tx: Store, charges: Charge[]): Promise<void> {
  for (const chunk of inChunks(charges)) await tx.insertInto('charges').values(chunk).execute();
}

export async function lastOpenedDay(store: Store): Promise<number> {
  const row = await store
    .selectFrom('batches')
    .select(({ fn }) => fn.max('last_day').as('day'))
    .where('state', '=', 'final')
    .executeTakeFirst();
  return row?.day ?? 0;
}

export function chargesSince(store: Store, day: number): Promise<Charge[]> {
  return store.selectFrom('charges').selectAll().where('day', '>=', day).execute();
}

/** A batch with its views, which are null until it is billed. */
export type BilledBatch = Batch & { views: number | null };

/** The batches that hold ballots of any day from `from` to `to`. */
export function batchesBetween(store: Store, from: number, to: number): Promise<BilledBatch[]> {
  return store
    .selectFrom('batches')
    .leftJoin('billed_batches', 'billed_batches.batch', 'batches.id')
    .selectAll('batches')
    .select('billed_batches.views')
    .where('last_day', '>=', from)
    .where('first_day', '<=', to)
    .orderBy('last_day')
    .orderBy('id')
    .execute();
}
