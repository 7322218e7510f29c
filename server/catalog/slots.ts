// Ballot slots. A slot has one ad for a whole epoch, so a late ballot always counts for that ad.
import type { InventoryAd } from '../campaigns/inventory.ts';
import { catalogChain, insertSlots, slotAds } from '../store/catalogs.ts';
import type { Epoch } from '../store/manifests.ts';
import type { Store } from '../store/open.ts';

export interface SlottedAd extends InventoryAd {
  slot: number;
}

export interface Slotting {
  /** In order of slot. */
  ads: SlottedAd[];
  free: number;
  /** Ads that found no slot, and wait for the next epoch. */
  waiting: number;
}

/**
 * Gives free slots to the ads that have none. If there are too few, the ads of the edition's last
 * catalog come first, since events for them may be waiting; then ads that can show now.
 */
export async function giveSlots(
  store: Store,
  { id: manifest, manifest: { rules } }: Epoch,
  edition: number,
  inventory: readonly InventoryAd[],
  dryRun: boolean,
): Promise<Slotting> {
  let taken = await slotAds(store, manifest, edition);
  const slotted = new Set(taken.values());
  const newcomers = inventory.filter(({ terms }) => !slotted.has(terms.id));
  const free = Array.from({ length: rules.ads }, (_, slot) => slot).filter(
    (slot) => !taken.has(slot),
  );
  if (free.length > 0 && newcomers.length > free.length) {
    const [head] = await catalogChain(store, edition, 1);
    const known = new Set(head && (await slotAds(store, head.manifest, edition)).values());
    const rank = ({ terms, creative }: InventoryAd): number =>
      known.has(terms.id) ? 0 : creative ? 1 : 2;
    newcomers.sort((a, b) => rank(a) - rank(b));
  }
  const rows = newcomers
    .slice(0, free.length)
    .map(({ terms }, turn) => ({ manifest, edition, slot: free[turn] as number, ad: terms.id }));

  if (dryRun) {
    for (const { slot, ad } of rows) taken.set(slot, ad);
  } else if (rows.length > 0) {
    await insertSlots(store, rows);
    taken = await slotAds(store, manifest, edition);
  }

  const byId = new Map(inventory.map((ad) => [ad.terms.id, ad]));
  const ads = [...taken]
    .sort(([a], [b]) => a - b)
    .flatMap(([slot, id]) => {
      const ad = byId.get(id);
      return ad ? [{ ...ad, slot }] : [];
    });
  return { ads, free: rules.ads - taken.size, waiting: inventory.length - ads.length };
}
