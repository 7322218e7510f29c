// Gantries, and how far each has uploaded.
import type { Store } from '../open.ts';

export interface GantryRow {
  /** What the heard tokens record. */
  number: number;
  name: string;
  key: string;
  lat: number;
  lon: number;
  price_class: string;
  /** The number and the hash of its last batch. */
  batches: number;
  last_batch: string;
  /** Unix seconds. It has uploaded all that it heard before then. */
  through: number;
  retired: 0 | 1;
}

export interface GantryTables {
  toll_gantries: GantryRow;
}

export function listGantries(store: Store): Promise<GantryRow[]> {
  return store.selectFrom('toll_gantries').selectAll().orderBy('name').execute();
}

export function gantryByKey(store: Store, key: string): Promise<GantryRow | undefined> {
  return store.selectFrom('toll_gantries').selectAll().where('key', '=', key).executeTakeFirst();
}

/** False if its name or its number is taken. */
export async function insertGantry(store: Store, row: GantryRow): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await store
    .insertInto('toll_gantries')
    .values(row)
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  return Boolean(numInsertedOrUpdatedRows);
}

/** False if there is no such gantry. */
export async function retireGantry(store: Store, name: string): Promise<boolean> {
  const { numUpdatedRows } = await store
    .updateTable('toll_gantries')
    .set({ retired: 1 })
    .where('name', '=', name)
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

/** False unless this is the gantry's next batch. Another upload of it waits for the transaction. */
export async function markBatch(
  tx: Store,
  number: number,
  mark: Pick<GantryRow, 'batches' | 'last_batch' | 'through'>,
): Promise<boolean> {
  const { numUpdatedRows } = await tx
    .updateTable('toll_gantries')
    .set(mark)
    .where('number', '=', number)
    .where('batches', '=', mark.batches - 1)
    .executeTakeFirst();
  return numUpdatedRows > 0;
}
