// Advertisers, who own campaigns.
import { Refusal } from '../../protocol/errors.ts';
import { inChunks } from './chunks.ts';
import { nameKey } from './ids.ts';
import type { Store } from './open.ts';

export interface Advertiser {
  id: string;
  name: string;
  /** Rises with each change to its campaigns or ads. */
  revision: number;
}

export interface AdvertiserTables {
  advertisers: Advertiser & { name_key: string };
}

/** Whose rows a query may see: one advertiser's, by id, or everyone's. */
export type Scope = string | null;

export function listAdvertisers(store: Store): Promise<Advertiser[]> {
  return store
    .selectFrom('advertisers')
    .select(['id', 'name', 'revision'])
    .orderBy('name_key')
    .execute();
}

export async function findAdvertiser(store: Store, nameOrId: string): Promise<Advertiser> {
  const advertiser = await store
    .selectFrom('advertisers')
    .select(['id', 'name', 'revision'])
    .where((where) => where('id', '=', nameOrId).or('name_key', '=', nameKey(nameOrId)))
    .executeTakeFirst();
  if (!advertiser) throw new Refusal('not_found', `there is no advertiser "${nameOrId}"`);
  return advertiser;
}

/** Adds advertisers, or refuses if one's name is taken. */
export async function insertAdvertisers(store: Store, advertisers: Advertiser[]): Promise<void> {
  for (const chunk of inChunks(advertisers)) {
    const added = await store
      .insertInto('advertisers')
      .values(chunk.map((advertiser) => ({ ...advertiser, name_key: nameKey(advertiser.name) })))
      .onConflict((conflict) => conflict.column('name_key').doNothing())
      .returning('id')
      .execute();
    const taken = chunk.find(({ id }) => !added.some((row) => row.id === id));
    if (taken) throw new Refusal('conflict', `there is already an advertiser "${taken.name}"`);
  }
}

/** Starts a change to an advertiser's campaigns or ads, if nobody has made one since `seen`. */
export async function reviseAdvertiser(tx: Store, seen: Advertiser): Promise<void> {
  const { numUpdatedRows } = await tx
    .updateTable('advertisers')
    .set({ revision: seen.revision + 1 })
    .where('id', '=', seen.id)
    .where('revision', '=', seen.revision)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) {
    throw new Refusal('conflict', 'someone else changed these campaigns meanwhile; try again');
  }
}

/** Holds back other changes to these advertisers' campaigns and balances until `tx` ends. */
export async function lockAdvertisers(tx: Store, ids: Iterable<string>): Promise<void> {
  for (const id of [...new Set(ids)].sort()) {
    await tx
      .updateTable('advertisers')
      .set(({ ref }) => ({ revision: ref('revision') }))
      .where('id', '=', id)
      .execute();
  }
}
