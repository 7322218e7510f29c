// Opens a catalog, checks it against its manifest, and follows the chain back to the one before.
import { CATALOG, type Catalog, MAX_FILE_BYTES } from '../../protocol/catalog.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { parseJson } from '../../protocol/parse.ts';
import { openDocument, peekDocument, Signed } from '../../protocol/signed.ts';
import type { Network } from '../store/network.ts';
import { cached, download, keepFile } from './files.ts';
import type { Epoch } from './manifest.ts';
import type { Run } from './run.ts';

/** Following a chain means downloading each catalog that was missed, so it has limits. */
const MAX_LINKS = 32;
const MAX_CHAIN_BYTES = 32 * 2 ** 20;

export interface OpenCatalog extends Catalog {
  /** From an ad's id. */
  slots: Map<string, number>;
  bytes: number;
}

export async function loadCatalog(run: Run, epoch: Epoch, file: string): Promise<OpenCatalog> {
  const bytes = await keepFile(run, 'catalog', file, MAX_FILE_BYTES);
  return cached(run, `catalog ${file} ${epoch.manifestId}`, async () => {
    const signed = parseJson(Signed, bytes, 'the catalog', 'bad_catalog');
    const operator = { name: 'the operator', key: epoch.manifest.operatorKey };
    const catalog = openDocument(run.core, CATALOG, signed, [operator]);
    const fault = faultOf(run, epoch, catalog);
    if (fault) throw new Refusal('bad_catalog', `the catalog ${fault}`);
    const slots = new Map(catalog.ads.map(({ id, slot }) => [id, slot]));
    return { ...catalog, slots, bytes: bytes.length };
  });
}

function faultOf({ core }: Run, epoch: Epoch, catalog: Catalog): string | null {
  const { ads, packs, delivery } = catalog;
  if (catalog.manifest !== epoch.manifestId) return 'belongs to another manifest';
  if (new Set(ads.map(({ id }) => id)).size < ads.length) return 'lists an ad twice';
  if (new Set(ads.map(({ slot }) => slot)).size < ads.length) return 'gives two ads one slot';
  if (ads.some(({ slot }) => slot >= epoch.manifest.rules.ads)) return 'has a slot out of range';

  const places = ads.flatMap(({ creative }) => creative ?? []);
  if (delivery.mode === 'bundle') {
    const packed = places.every(
      ({ pack, offset, length }) => offset + length <= (packs[pack]?.length ?? 0),
    );
    return packed ? null : 'places a creative outside its pack';
  }
  const { shards, groups, recordBytes } = core.pirShape(delivery.params);
  if (delivery.groups.length !== groups) return `needs ${groups} PIR groups`;
  const stored = places.every(
    ({ record, length }) =>
      record &&
      record.shard < shards &&
      record.index < delivery.params.shardSize &&
      length <= recordBytes,
  );
  return stored ? null : 'places a creative outside the PIR database';
}

/**
 * Whether the chain leads from `next` back to the held catalog. `unknown`: the gap is too long, or
 * a link is no longer published. Links need no signature, since each is named by its hash.
 */
export async function followChain(
  run: Run,
  next: OpenCatalog,
  held: Network,
): Promise<'linked' | 'forked' | 'unknown'> {
  const missed = next.serial - held.serial - 1;
  if (missed < 0) return 'forked';
  if (missed > MAX_LINKS || missed * next.bytes > MAX_CHAIN_BYTES) return 'unknown';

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
      const bytes = await download(run, 'catalog', file, MAX_FILE_BYTES);
      const signed = parseJson(Signed, bytes, 'the catalog', 'bad_catalog');
      const { serial, previous } = peekDocument(CATALOG, signed);
      return { serial, previous };
    });
  } catch (error) {
    if (asRefusal(error)?.code === 'not_found') return null;
    throw error;
  }
}
