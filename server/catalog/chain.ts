// Reading and extending an edition's chain of signed catalogs.
import * as core from '#core/node.js';
import { CATALOG, type Catalog } from '../../protocol/catalog.ts';
import { asRefusal } from '../../protocol/errors.ts';
import { encodeJson, parseJson } from '../../protocol/parse.ts';
import { peekDocument, Signed, signDocument } from '../../protocol/signed.ts';
import type { Context } from '../context.ts';
import { type CatalogRecord, insertCatalog } from '../store/catalogs.ts';
import { getFile, putFile } from '../store/files.ts';
import type { Store } from '../store/open.ts';
import { marketOf } from './editions.ts';

/** How long after its last day a catalog stays public, for people who compare chains. */
const PUBLIC_DAYS = 90;

/** Null once its file has been pruned. */
export async function readCatalog(store: Store, { file }: CatalogRecord): Promise<Catalog | null> {
  try {
    return peekDocument(CATALOG, parseJson(Signed, await getFile(store, file), 'a stored catalog'));
  } catch (error) {
    if (asRefusal(error)?.code === 'not_found') return null;
    throw error;
  }
}

/** Signs `draft` as the catalog after `head`. False if another publisher got there first. */
export async function extendChain(
  { store, keys, now }: Context,
  head: CatalogRecord | undefined,
  draft: Omit<Catalog, 'serial' | 'previous'>,
  { content, held }: Pick<CatalogRecord, 'content' | 'held'>,
): Promise<boolean> {
  const catalog = { ...draft, serial: (head?.serial ?? 0) + 1, previous: head?.file ?? null };
  const { edition, serial, manifest, delivery, ads, lastDay } = catalog;
  const signed = encodeJson(signDocument(core, CATALOG, catalog, keys.signing));
  const file = await putFile(store, signed, lastDay + PUBLIC_DAYS);
  const market = marketOf(ads.filter(({ creative }) => creative));
  const published = now();
  return insertCatalog(store, {
    edition,
    serial,
    manifest,
    file,
    published,
    content,
    held,
    market,
    delivery,
  });
}
