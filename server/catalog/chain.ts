// Reading and extending an edition's chain of signed catalogs.
import * as core from '#core/node.js';
import { CATALOG } from '../../protocol/catalog.ts';
import { asRefusal } from '../../protocol/errors.ts';
import { encodePages, type WholeCatalog, withAds } from '../../protocol/pages.ts';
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
export async function readCatalog(
  store: Store,
  { file }: CatalogRecord,
): Promise<WholeCatalog | null> {
  try {
    const signed = parseJson(Signed, await getFile(store, file), 'a stored catalog');
    return await withAds(peekDocument(CATALOG, signed), (page) => getFile(store, page));
  } catch (error) {
    if (asRefusal(error)?.code === 'not_found') return null;
    throw error;
  }
}

/** Signs `draft` as the catalog after `head`. False if another publisher got there first. */
export async function extendChain(
  { store, keys, now }: Context,
  head: CatalogRecord | undefined,
  { ads, ...draft }: Omit<WholeCatalog, 'serial' | 'previous' | 'published' | 'pages'>,
  { content, held }: Pick<CatalogRecord, 'content' | 'held'>,
): Promise<boolean> {
  const { edition, manifest, delivery, lastDay } = draft;
  const keepUntil = lastDay + PUBLIC_DAYS;
  const pages = [];
  for (const bytes of encodePages(ads)) {
    pages.push({ file: await putFile(store, bytes, keepUntil), length: bytes.length });
  }
  const serial = (head?.serial ?? 0) + 1;
  const published = Math.floor(now());
  const catalog = { ...draft, serial, previous: head?.file ?? null, published, pages };
  const signed = encodeJson(signDocument(core, CATALOG, catalog, keys.signing));
  const file = await putFile(store, signed, keepUntil);
  const market = marketOf(ads.filter(({ creative }) => creative));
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
