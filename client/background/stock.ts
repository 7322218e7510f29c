// The files that a catalog names, which every device downloads, and the shelf of stored ads.
import {
  type Catalog,
  type CatalogAd,
  MAX_PACKS_BYTES,
  type PirParams,
} from '../../protocol/catalog.ts';
import { decodeCreative } from '../../protocol/creative.ts';
import { Refusal } from '../../protocol/errors.ts';
import { parseJson } from '../../protocol/parse.ts';
import { MAX_TAXONOMY_BYTES, Taxonomy } from '../../protocol/taxonomy.ts';
import {
  CREATIVES,
  FAILED_CREATIVES,
  type Network,
  SHELF,
  type ShelfAd,
  STOCKED,
} from '../store/network.ts';
import { OPERATOR_TOPICS } from '../store/profile.ts';
import { append, load, save, sweep } from '../store/record.ts';
import type { Reader, Writer } from '../store/storage.ts';
import { cached, download, hashOf, keepFile } from './files.ts';
import { findAds } from './pages.ts';
import type { Run } from './run.ts';

const MAX_FAILURES_LOGGED = 200;

/** The bytes that came for an ad. Null if they failed their check. */
export interface Arrival {
  ad: ShelfAd;
  bytes: Uint8Array | null;
}

export function shows(ad: CatalogAd): ad is ShelfAd {
  return ad.creative !== null;
}

export async function heldCreatives(reader: Reader): Promise<Set<string>> {
  return new Set((await reader.keys(CREATIVES)).map((key) => key.slice(CREATIVES.length)));
}

/** The catalog's ads whose creatives are stored, or are those of `awaited`. */
export async function shelvable(
  run: Run,
  catalog: Catalog,
  awaited: readonly ShelfAd[] = [],
): Promise<ShelfAd[]> {
  const hashes = await run.read(heldCreatives);
  for (const { creative } of awaited) hashes.add(creative.sha256);
  if (hashes.size === 0) return [];
  return findAds(run, catalog, (ad): ad is ShelfAd => shows(ad) && hashes.has(ad.creative.sha256));
}

/** Shelves each ad whose creative is stored, as far as `limit` lets it, and drops other creatives. */
export async function restock(
  writer: Writer,
  ads: readonly ShelfAd[],
  limit: (ads: ShelfAd[]) => ShelfAd[] = (all) => all,
): Promise<void> {
  const held = await heldCreatives(writer);
  const shelf = limit(ads.filter((ad) => held.has(ad.creative.sha256)));
  save(writer, SHELF, shelf);
  const needed = new Set(shelf.map(({ creative }) => creative.sha256));
  await sweep(writer, CREATIVES, (hash) => needed.has(hash));
}

/** True also when the shelf was lost to damage. */
export async function needsStock(reader: Reader, { catalog }: Network): Promise<boolean> {
  if ((await load(reader, STOCKED)) !== catalog) return true;
  return (await load(reader, SHELF)).length === 0 && (await heldCreatives(reader)).size > 0;
}

export async function stock(run: Run, network: Network, catalog: Catalog): Promise<void> {
  if (run.creatives !== false) {
    if (catalog.delivery.mode === 'pir') await loadMasks(run, catalog.delivery);
    else await unpackBundle(run, network, catalog);
    if (run.build === 'learned') await adoptTaxonomy(run, catalog.taxonomy);
  }
  const shelf = await shelvable(run, catalog);
  await run.write(async (writer) => {
    await restock(writer, shelf);
    save(writer, STOCKED, network.catalog);
  });
}

export async function loadMasks(
  run: Run,
  { params, groups }: { params: PirParams; groups: { mask: string }[] },
): Promise<Uint8Array[]> {
  const { maskBytes } = run.core.pirShape(params);
  const masks = [];
  for (const { mask } of groups) masks.push(await keepFile(run, 'mask', mask, maskBytes));
  return masks;
}

/** The bytes, if they are the creative that the catalog promised and can be shown. */
export function checkCreative(
  run: Run,
  { creative }: ShelfAd,
  bytes: Uint8Array,
): Uint8Array | null {
  try {
    decodeCreative(bytes);
    return hashOf(run, bytes) === creative.sha256 ? bytes : null;
  } catch {
    return null;
  }
}

export async function storeArrivals(
  writer: Writer,
  arrivals: readonly Arrival[],
  catalog: string,
  at: number,
): Promise<void> {
  for (const { ad, bytes } of arrivals)
    if (bytes) writer.put(CREATIVES + ad.creative.sha256, bytes);
  const failed = arrivals
    .filter(({ bytes }) => !bytes)
    .map(({ ad }) => ({ at, ad: ad.id, catalog }));
  await append(writer, FAILED_CREATIVES, failed, MAX_FAILURES_LOGGED);
}

/** Every device keeps every creative of a bundle, so the packs that it lacks say nothing of it. */
async function unpackBundle(run: Run, network: Network, catalog: Catalog): Promise<void> {
  const { packs } = catalog;
  if (packs.reduce((sum, { length }) => sum + length, 0) > MAX_PACKS_BYTES) {
    throw new Refusal('bad_catalog', `the catalog's bundle is over ${MAX_PACKS_BYTES} bytes`);
  }
  const held = await run.read(heldCreatives);
  const missing = await findAds(
    run,
    catalog,
    (ad): ad is ShelfAd => shows(ad) && !held.has(ad.creative.sha256),
  );
  for (const [index, { file, length }] of packs.entries()) {
    const inside = missing.filter(({ creative }) => creative.pack === index);
    if (inside.length === 0) continue;
    const get = (): Promise<Uint8Array> => download(run, 'pack', file, length);
    const pack = await (run.sharedFiles ? cached(run, file, get) : get());
    const arrivals = inside.map((ad) => {
      const { offset, length } = ad.creative;
      return { ad, bytes: checkCreative(run, ad, pack.slice(offset, offset + length)) };
    });
    await run.write((writer) => storeArrivals(writer, arrivals, network.catalog, run.now()));
  }
}

async function adoptTaxonomy(run: Run, file: string | null): Promise<void> {
  const bytes = file && (await keepFile(run, 'taxonomy', file, MAX_TAXONOMY_BYTES));
  if (file === ((await run.get(OPERATOR_TOPICS))?.file ?? null)) return;
  const adopted =
    file && bytes
      ? { file, topics: parseJson(Taxonomy, bytes, 'the taxonomy', 'bad_catalog').topics }
      : null;
  await run.write(async (writer) => save(writer, OPERATOR_TOPICS, adopted));
}
