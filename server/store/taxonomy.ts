// Which published file holds the operator's own topics and hosts.
import type { Store } from './open.ts';

export interface TaxonomyTables {
  /** At most one row, with id 1. */
  taxonomy: { id: number; file: string };
}

/** The file's hash, or null if none was imported. */
export async function currentTaxonomy(store: Store): Promise<string | null> {
  return (await store.selectFrom('taxonomy').select('file').executeTakeFirst())?.file ?? null;
}

export async function setTaxonomy(store: Store, file: string): Promise<void> {
  await store
    .insertInto('taxonomy')
    .values({ id: 1, file })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ file }))
    .execute();
}
