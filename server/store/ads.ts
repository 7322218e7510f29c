// Ads, their encoded creatives, and the prices that they used to have.
import type { Targeting } from '../../protocol/catalog.ts';
import type { CreativeText } from '../../protocol/creative.ts';
import type { Price } from '../../protocol/money.ts';
import type { Scope } from './advertisers.ts';
import type { Status } from './campaigns.ts';
import { inChunks } from './chunks.ts';
import type { Store } from './open.ts';

export type Review = 'pending' | 'approved' | 'rejected';

/** What no query looks into, kept as JSON. */
export interface AdContent {
  group: string;
  text: CreativeText;
  /** The name and SHA-256 of the file that the creative's image was made from. */
  image: { name: string; source: string } | null;
  targeting: Targeting;
  conversionUrl: string | null;
  /** Null for a house ad. */
  price: Price | null;
  /** The last price that was approved, which is the one billed. Null before the first. */
  agreed: (Price & { first_day: number }) | null;
  /** The price in micros that the operator last saw, if it has risen since without a review. */
  risenFrom?: number | undefined;
}

export interface Ad {
  id: string;
  advertiser: string;
  campaign: string;
  /** Its `ad_id` in files. */
  key: string;
  status: Status;
  content: AdContent;
  creative: string;
  creative_length: number;
  review: Review;
  review_note: string | null;
  /** The last day on which it was pulled while showing. */
  stopped_day: number | null;
}

export interface PastPrice extends Price {
  id: string;
  ad: string;
  first_day: number;
  last_day: number;
}

export interface AdTables {
  ads: Omit<Ad, 'content'> & { content: string };
  creatives: { hash: string; bytes: Uint8Array };
  past_prices: PastPrice;
}

export async function listAds(store: Store): Promise<Ad[]> {
  const rows = await store.selectFrom('ads').selectAll().orderBy('id').execute();
  return rows.map((row) => ({ ...row, content: JSON.parse(row.content) }));
}

export async function saveAds(store: Store, ads: Ad[]): Promise<void> {
  for (const chunk of inChunks(ads)) {
    await store
      .insertInto('ads')
      .values(chunk.map((ad) => ({ ...ad, content: JSON.stringify(ad.content) })))
      .onConflict((conflict) =>
        conflict.column('id').doUpdateSet(({ ref }) => ({
          status: ref('excluded.status'),
          content: ref('excluded.content'),
          creative: ref('excluded.creative'),
          creative_length: ref('excluded.creative_length'),
          review: ref('excluded.review'),
          review_note: ref('excluded.review_note'),
          stopped_day: ref('excluded.stopped_day'),
        })),
      )
      .execute();
  }
}

export async function saveCreatives(store: Store, byHash: Map<string, Uint8Array>): Promise<void> {
  for (const chunk of inChunks([...byHash])) {
    await store
      .insertInto('creatives')
      .values(chunk.map(([hash, bytes]) => ({ hash, bytes })))
      .onConflict((conflict) => conflict.column('hash').doNothing())
      .execute();
  }
}

export async function loadCreatives(
  store: Store,
  hashes: string[],
): Promise<Map<string, Uint8Array>> {
  const byHash = new Map<string, Uint8Array>();
  for (const chunk of inChunks(hashes)) {
    const rows = await store
      .selectFrom('creatives')
      .selectAll()
      .where('hash', 'in', chunk)
      .execute();
    for (const { hash, bytes } of rows) byHash.set(hash, bytes);
  }
  return byHash;
}

export async function creativeOfAd(
  store: Store,
  id: string,
  scope: Scope,
): Promise<Uint8Array | undefined> {
  const row = await store
    .selectFrom('ads')
    .innerJoin('creatives', 'creatives.hash', 'ads.creative')
    .select('bytes')
    .where('id', '=', id)
    .$if(scope !== null, (query) => query.where('advertiser', '=', scope))
    .executeTakeFirst();
  return row?.bytes;
}

/** Deletes those of these creatives that no ad has any more. */
export async function dropCreatives(store: Store, hashes: string[]): Promise<void> {
  for (const chunk of inChunks(hashes)) {
    await store
      .deleteFrom('creatives')
      .where('hash', 'in', chunk)
      .where(({ not, exists, selectFrom }) =>
        not(exists(selectFrom('ads').select('id').whereRef('creative', '=', 'creatives.hash'))),
      )
      .execute();
  }
}

export async function insertPastPrices(store: Store, prices: PastPrice[]): Promise<void> {
  for (const chunk of inChunks(prices)) {
    await store.insertInto('past_prices').values(chunk).execute();
  }
}

/** The replaced prices that were still in force on `day` or later. */
export function pastPricesSince(store: Store, day: number): Promise<PastPrice[]> {
  return store.selectFrom('past_prices').selectAll().where('last_day', '>=', day).execute();
}
