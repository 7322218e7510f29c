// A catalog's ads are published in pages, so that no reader needs them all in memory at once.
import { z } from 'zod';
import { type Catalog, CatalogAd, PAGE_SLOTS } from './catalog.ts';
import { Refusal } from './errors.ts';
import { encodeJson, parseJson } from './parse.ts';

const Page = z.object({ version: z.literal(1), ads: z.array(CatalogAd).max(PAGE_SLOTS) });

export interface WholeCatalog extends Catalog {
  ads: CatalogAd[];
}

/** Every page up to the last slot in use. The same ads in the same order give the same bytes. */
export function encodePages(ads: readonly CatalogAd[]): Uint8Array[] {
  const pages: CatalogAd[][] = [];
  for (const ad of ads) {
    while (pages.length <= pageOf(ad)) pages.push([]);
    // The schema fixes the order of the fields, whether the ad is new or was read back.
    pages[pageOf(ad)]?.push(CatalogAd.parse(ad));
  }
  return pages.map((page) => encodeJson({ version: 1, ads: page }));
}

export function decodePage(bytes: Uint8Array, index: number): CatalogAd[] {
  const what = `page ${index} of the catalog`;
  const { ads } = parseJson(Page, bytes, what, 'bad_catalog');
  if (ads.some((ad) => pageOf(ad) !== index)) {
    throw new Refusal('bad_catalog', `${what} has a slot of another page`);
  }
  return ads;
}

/** For servers, which have the memory. `read` must give the file that has that hash. */
export async function withAds(
  catalog: Catalog,
  read: (file: string, length: number) => Promise<Uint8Array>,
): Promise<WholeCatalog> {
  const ads: CatalogAd[] = [];
  for (const [index, { file, length }] of catalog.pages.entries()) {
    ads.push(...decodePage(await read(file, length), index));
  }
  return { ...catalog, ads };
}

function pageOf({ slot }: CatalogAd): number {
  return Math.floor(slot / PAGE_SLOTS);
}
