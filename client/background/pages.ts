// A catalog's ads, one page in memory at a time. Every reader goes through all the pages, so which
// ones a device downloads says nothing of what it wants.
import type { Catalog, CatalogAd } from '../../protocol/catalog.ts';
import { Refusal } from '../../protocol/errors.ts';
import { decodePage } from '../../protocol/pages.ts';
import { FILES, OFFERED_PAGES } from '../store/network.ts';
import { load, save } from '../store/record.ts';
import { cached, keepFile } from './files.ts';
import type { Epoch } from './manifest.ts';
import type { Run } from './run.ts';

export async function* pagesOf(run: Run, { pages }: Catalog): AsyncGenerator<CatalogAd[]> {
  for (const [index, { file, length }] of pages.entries()) {
    // The run's own caches would hold every page until the call ends.
    const brief = { ...run, files: run.sharedFiles ?? new Map(), kept: new Map() };
    const bytes = await keepFile(brief, 'catalog', file, length);
    yield await cached(brief, `page ${index} ${file}`, async () => decodePage(bytes, index));
  }
}

export async function findAds<Ad extends CatalogAd>(
  run: Run,
  catalog: Catalog,
  wanted: (ad: CatalogAd) => ad is Ad,
): Promise<Ad[]> {
  const found: Ad[] = [];
  for await (const ads of pagesOf(run, catalog)) found.push(...ads.filter(wanted));
  return found;
}

/** The slots of those of `ids` that the catalog lists. */
export async function findSlots(
  run: Run,
  catalog: Catalog,
  ids: ReadonlySet<string>,
): Promise<Map<string, number>> {
  const ads = await findAds(run, catalog, (ad): ad is CatalogAd => ids.has(ad.id));
  return new Map(ads.map(({ id, slot }) => [id, slot]));
}

/** Downloads the pages that the device lacks, checks every ad, and says how many there are. */
export async function admitPages(run: Run, epoch: Epoch, catalog: Catalog): Promise<number> {
  await noteOffer(run, catalog);
  const ids = new Set<string>();
  for await (const ads of pagesOf(run, catalog)) {
    const expected = ids.size + ads.length;
    for (const { id } of ads) ids.add(id);
    const fault = ids.size < expected ? 'lists an ad twice' : faultOf(run, epoch, catalog, ads);
    if (fault) throw new Refusal('bad_catalog', `the catalog ${fault}`);
  }
  return ids.size;
}

/** Drops the pages that came only for an earlier offer, or refused catalogs would fill the disk. */
function noteOffer(run: Run, { pages }: Catalog): Promise<void> {
  const files = pages.map(({ file }) => file);
  return run.write(async (writer) => {
    const before = (await load(writer, OFFERED_PAGES)) ?? [];
    const stored = new Set(await writer.keys(FILES));
    for (const file of before) if (!files.includes(file)) writer.delete(FILES + file);
    const added = files.filter((file) => before.includes(file) || !stored.has(FILES + file));
    save(writer, OFFERED_PAGES, added);
  });
}

function faultOf(
  { core }: Run,
  { manifest }: Epoch,
  { packs, delivery }: Catalog,
  ads: readonly CatalogAd[],
): string | null {
  if (new Set(ads.map(({ slot }) => slot)).size < ads.length) return 'gives two ads one slot';
  if (ads.some(({ slot }) => slot >= manifest.rules.ads)) return 'has a slot out of range';

  const places = ads.flatMap(({ creative }) => creative ?? []);
  if (delivery.mode === 'bundle') {
    const packed = places.every(
      ({ pack, offset, length }) => offset + length <= (packs[pack]?.length ?? 0),
    );
    return packed ? null : 'places a creative outside its pack';
  }
  const { shards, recordBytes } = core.pirShape(delivery.params);
  const stored = places.every(
    ({ record, length }) =>
      record &&
      record.shard < shards &&
      record.index < delivery.params.shardSize &&
      length <= recordBytes,
  );
  return stored ? null : 'places a creative outside the PIR database';
}
