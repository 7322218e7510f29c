// Where each ad is (its edition for good, its slot for an epoch) and each edition's catalog chain.
import type { Delivery } from '../../protocol/catalog.ts';
import { inChunks } from './chunks.ts';
import type { Store } from './open.ts';

export interface CatalogTables {
  ad_editions: { ad: string; edition: number };
  slots: { manifest: string; edition: number; slot: number; ad: string };
  catalogs: {
    edition: number;
    serial: number;
    manifest: string;
    file: string;
    published: number;
    content: string;
    held: number;
    summary: string;
  };
}

/** Whom an edition's ads are for. An empty list means anyone. */
export interface Market {
  countries: string[];
  languages: string[];
}

export interface CatalogRecord {
  edition: number;
  serial: number;
  manifest: string;
  /** The hash of the signed catalog. */
  file: string;
  published: number;
  /** A hash of what it was made from, which tells whether there is anything new to publish. */
  content: string;
  /** Set by a rollback: nothing is published over it until the operator asks, or the epoch ends. */
  held: boolean;
  market: Market;
  delivery: Delivery;
}

export async function adEditions(store: Store): Promise<Map<string, number>> {
  const rows = await store.selectFrom('ad_editions').selectAll().execute();
  return new Map(rows.map(({ ad, edition }) => [ad, edition]));
}

/** An ad that already has an edition keeps it. */
export async function insertAdEditions(store: Store, editions: Map<string, number>): Promise<void> {
  for (const rows of inChunks([...editions].map(([ad, edition]) => ({ ad, edition })))) {
    await store
      .insertInto('ad_editions')
      .values(rows)
      .onConflict((c) => c.doNothing())
      .execute();
  }
}

/** The ad in each slot that is taken. */
export async function slotAds(
  store: Store,
  manifest: string,
  edition: number,
): Promise<Map<number, string>> {
  const rows = await store
    .selectFrom('slots')
    .select(['slot', 'ad'])
    .where('manifest', '=', manifest)
    .where('edition', '=', edition)
    .execute();
  return new Map(rows.map(({ slot, ad }) => [slot, ad]));
}

/** The ads that have a slot under a manifest, in any edition. */
export async function adsWithSlots(store: Store, manifest: string): Promise<Set<string>> {
  const rows = await store
    .selectFrom('slots')
    .select('ad')
    .where('manifest', '=', manifest)
    .execute();
  return new Set(rows.map(({ ad }) => ad));
}

/** A slot that is taken keeps its ad, so racing publishers must read the slots again. */
export async function insertSlots(store: Store, slots: CatalogTables['slots'][]): Promise<void> {
  for (const rows of inChunks(slots)) {
    await store
      .insertInto('slots')
      .values(rows)
      .onConflict((c) => c.doNothing())
      .execute();
  }
}

function toRecord({ summary, held, ...row }: CatalogTables['catalogs']): CatalogRecord {
  return { ...row, held: held === 1, ...JSON.parse(summary) };
}

/** Each edition's newest catalog under a manifest. */
export async function currentCatalogs(store: Store, manifest: string): Promise<CatalogRecord[]> {
  const newest = store
    .selectFrom('catalogs')
    .select(({ fn }) => ['edition', fn.max('serial').as('serial')])
    .where('manifest', '=', manifest)
    .groupBy('edition');
  const rows = await store
    .selectFrom('catalogs')
    .innerJoin(newest.as('newest'), (join) =>
      join
        .onRef('newest.edition', '=', 'catalogs.edition')
        .onRef('newest.serial', '=', 'catalogs.serial'),
    )
    .selectAll('catalogs')
    .orderBy('catalogs.edition')
    .execute();
  return rows.map(toRecord);
}

/** The end of an edition's chain, newest first, across epochs. */
export async function catalogChain(
  store: Store,
  edition: number,
  limit: number,
): Promise<CatalogRecord[]> {
  const rows = await store
    .selectFrom('catalogs')
    .selectAll()
    .where('edition', '=', edition)
    .orderBy('serial', 'desc')
    .limit(limit)
    .execute();
  return rows.map(toRecord);
}

/** False if another publisher took this serial first. */
export async function insertCatalog(store: Store, record: CatalogRecord): Promise<boolean> {
  const { market, delivery, held, ...row } = record;
  const inserted = await store
    .insertInto('catalogs')
    .values({ ...row, held: held ? 1 : 0, summary: JSON.stringify({ market, delivery }) })
    .onConflict((conflict) => conflict.doNothing())
    .returning('serial')
    .execute();
  return inserted.length === 1;
}
