// Opens a catalog, checks it against its manifest, and follows the chain back to the one before.
import { CATALOG, Catalog, MAX_CATALOG_BYTES } from '../../protocol/catalog.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { parseJson } from '../../protocol/parse.ts';
import { openDocument, peekDocument, Signed } from '../../protocol/signed.ts';
import type { Network } from '../store/network.ts';
import { cached, download, keepFile } from './files.ts';
import type { Epoch } from './manifest.ts';
import type { Run } from './run.ts';

/** Following a chain takes a request for each catalog that was missed. */
const MAX_LINKS = 32;
/** Only these are read, so a catalog that devices refused does not hold up the ones after it. */
const LINK = { ...CATALOG, schema: Catalog.pick({ serial: true, previous: true }) };

export async function loadCatalog(run: Run, epoch: Epoch, file: string): Promise<Catalog> {
  const bytes = await keepFile(run, 'catalog', file, MAX_CATALOG_BYTES);
  return cached(run, `catalog ${file} ${epoch.manifestId}`, async () => {
    const signed = parseJson(Signed, bytes, 'the catalog', 'bad_catalog');
    const operator = { name: 'the operator', key: epoch.manifest.operatorKey };
    const catalog = openDocument(run.core, CATALOG, signed, [operator]);
    const fault = faultOf(run, epoch, catalog);
    if (fault) throw new Refusal('bad_catalog', `the catalog ${fault}`);
    return catalog;
  });
}

function faultOf({ core }: Run, epoch: Epoch, catalog: Catalog): string | null {
  const { manifest, delivery } = catalog;
  if (manifest !== epoch.manifestId) return 'belongs to another manifest';
  if (delivery.mode === 'bundle') return null;
  const { groups } = core.pirShape(delivery.params);
  return delivery.groups.length === groups ? null : `needs ${groups} PIR groups`;
}

/**
 * Whether the chain leads from `next` back to the held catalog. `unknown`: the gap is too long, or
 * a link is no longer published. Links need no signature, since each is named by its hash.
 */
export async function followChain(
  run: Run,
  next: Catalog,
  held: Network,
): Promise<'linked' | 'forked' | 'unknown'> {
  const missed = next.serial - held.serial - 1;
  if (missed < 0) return 'forked';
  if (missed > MAX_LINKS) return 'unknown';

  let { previous } = next;
  for (let serial = next.serial - 1; serial > held.serial; serial--) {
    if (previous === null) return 'forked';
    const link = await loadLink(run, previous);
    if (!link) return 'unknown';
    if (link.serial !== serial) return 'forked';
    previous = link.previous;
  }
  return previous === held.catalog ? 'linked' : 'forked';
}

async function loadLink(
  run: Run,
  file: string,
): Promise<Pick<Catalog, 'serial' | 'previous'> | null> {
  try {
    return await cached(run, `link ${file}`, async () => {
      const bytes = await download(run, 'catalog', file, MAX_CATALOG_BYTES);
      const signed = parseJson(Signed, bytes, 'the catalog', 'bad_catalog');
      return peekDocument(LINK, signed);
    });
  } catch (error) {
    if (asRefusal(error)?.code === 'not_found') return null;
    throw error;
  }
}
