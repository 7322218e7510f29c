// Packs are files of concatenated creatives. Devices in bundle mode download them all, PIR servers
// build from them, and anyone can rebuild the PIR masks from them. A new catalog keeps the packs
// that it can, so that only new creatives are downloaded.

import { groupBy } from '../../host/group-by.ts';
import { concat } from '../../protocol/bytes.ts';
import type { Catalog } from '../../protocol/catalog.ts';
import type { WholeCatalog } from '../../protocol/pages.ts';
import { loadCreatives } from '../campaigns/inventory.ts';
import { keepFiles, putFile } from '../store/files.ts';
import type { Store } from '../store/open.ts';

const PACK_BYTES = 16 * 2 ** 20;
/** Past this many packs under a sixteenth of full size, they are packed again as one. */
const MOST_SMALL_PACKS = 16;

export interface Packing {
  packs: Catalog['packs'];
  /** By the creative's hash. */
  places: Map<string, { pack: number; offset: number }>;
}

/**
 * `lengths` has each creative that must be in a pack, by its hash. The packs may hold `maxUnused`
 * bytes of other creatives.
 */
export async function packCreatives(
  store: Store,
  lengths: ReadonlyMap<string, number>,
  previous: WholeCatalog | null,
  keepUntil: number,
  maxUnused: number,
): Promise<Packing> {
  const packing: Packing = previous
    ? packsToKeep(lengths, previous, maxUnused)
    : { packs: [], places: new Map() };
  await keepFiles(
    store,
    packing.packs.map(({ file }) => file),
    keepUntil,
  );

  let pending: string[] = [];
  let offset = 0;
  const flush = async (): Promise<void> => {
    const bytes = concat(await creativesInOrder(store, pending));
    packing.packs.push({ file: await putFile(store, bytes, keepUntil), length: bytes.length });
    [pending, offset] = [[], 0];
  };
  for (const [hash, length] of lengths) {
    if (packing.places.has(hash)) continue;
    if (offset + length > PACK_BYTES) await flush();
    packing.places.set(hash, { pack: packing.packs.length, offset });
    pending.push(hash);
    offset += length;
  }
  if (pending.length > 0) await flush();
  return packing;
}

/** A pack stays while at least half of its bytes are still in use, and the rest have room. */
function packsToKeep(
  lengths: ReadonlyMap<string, number>,
  previous: WholeCatalog,
  maxUnused: number,
): Packing {
  const inUse = new Map(
    previous.ads.flatMap(({ creative }) =>
      creative && lengths.has(creative.sha256) ? [[creative.sha256, creative] as const] : [],
    ),
  );
  const contents = groupBy(inUse.values(), ({ pack }) => pack);
  const isSmall = ({ length }: { length: number }): boolean => length < PACK_BYTES / 16;
  const crowded = previous.packs.filter(isSmall).length > MOST_SMALL_PACKS;

  const kept: Packing = { packs: [], places: new Map() };
  let unused = 0;
  for (const [index, pack] of previous.packs.entries()) {
    const creatives = contents.get(index) ?? [];
    const used = creatives.reduce((sum, { length }) => sum + length, 0);
    if (2 * used < pack.length || (crowded && isSmall(pack))) continue;
    if (unused + pack.length - used > maxUnused) continue;
    unused += pack.length - used;
    for (const { sha256, offset } of creatives) {
      kept.places.set(sha256, { pack: kept.packs.length, offset });
    }
    kept.packs.push(pack);
  }
  return kept;
}

export async function creativesInOrder(store: Store, hashes: string[]): Promise<Uint8Array[]> {
  const found = await loadCreatives(store, hashes);
  return hashes.map((hash) => {
    const bytes = found.get(hash);
    if (!bytes) throw new Error(`the creative ${hash} is not in the store`);
    return bytes;
  });
}
