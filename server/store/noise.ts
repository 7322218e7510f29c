// The trustees' noise ballots.
import type { Store } from './open.ts';

export interface NoiseRow {
  trustee: string;
  serial: string;
  manifest: string;
  /** When it arrived. */
  day: number;
  /** In `stock`, drawn for an `audit`, `taken` by a closed batch, or `used` in a final one. */
  state: 'stock' | 'audit' | 'taken' | 'used';
  batch: string | null;
  /** 1 once its audit has gone out in a parcel of work. */
  asked: number;
  signed: string;
  sum: Uint8Array;
}
export type HeldNoise = Omit<NoiseRow, 'sum'>;

export interface NoiseTables {
  noise: NoiseRow;
}

/** All that is not yet used, without the ciphertexts. */
export function heldNoise(store: Store): Promise<HeldNoise[]> {
  return store
    .selectFrom('noise')
    .select(['trustee', 'serial', 'manifest', 'day', 'state', 'batch', 'asked', 'signed'])
    .where('state', 'in', ['stock', 'audit', 'taken'])
    .orderBy('serial')
    .execute();
}

export function noiseUnderAudit(
  store: Store,
  trustee: string,
  serial: string,
): Promise<NoiseRow | undefined> {
  return store
    .selectFrom('noise')
    .selectAll()
    .where('trustee', '=', trustee)
    .where('serial', '=', serial)
    .where('state', '=', 'audit')
    .executeTakeFirst();
}

export function noiseOfBatch(store: Store, batch: string): Promise<NoiseRow[]> {
  return store.selectFrom('noise').selectAll().where('batch', '=', batch).execute();
}

export async function insertNoise(store: Store, row: NoiseRow): Promise<void> {
  await store
    .insertInto('noise')
    .values(row)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** False if it is no longer in stock. */
export async function takeNoise(store: Store, noise: HeldNoise, batch: string): Promise<boolean> {
  const { numUpdatedRows } = await store
    .updateTable('noise')
    .set({ state: 'taken', batch })
    .where('trustee', '=', noise.trustee)
    .where('serial', '=', noise.serial)
    .where('state', '=', 'stock')
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

export async function markAsked(store: Store, trustee: string, serials: string[]): Promise<void> {
  if (serials.length === 0) return;
  await store
    .updateTable('noise')
    .set({ asked: 1 })
    .where('trustee', '=', trustee)
    .where('serial', 'in', serials)
    .execute();
}

export async function dropStock(store: Store, trustee: string): Promise<void> {
  await store
    .deleteFrom('noise')
    .where('trustee', '=', trustee)
    .where('state', '=', 'stock')
    .execute();
}

/** Deletes those of the serials that are in this state. */
export async function dropNoise(
  store: Store,
  trustee: string,
  serials: string[],
  state: NoiseRow['state'],
): Promise<void> {
  if (serials.length === 0) return;
  await store
    .deleteFrom('noise')
    .where('trustee', '=', trustee)
    .where('serial', 'in', serials)
    .where('state', '=', state)
    .execute();
}
