// What campaigns hand to publishing.
import type { AdTerms } from '../../protocol/catalog.ts';

/** An ad that needs a ballot slot: it shows, will show, or ended too lately to give its slot up. */
export interface InventoryAd {
  terms: AdTerms;
  /** Its encoded creative, or null if it must not show now. */
  creative: { sha256: string; length: number } | null;
}
