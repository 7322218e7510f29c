// Every ad's counters from the start, with nothing folded.
import type { Counters } from '../../protocol/manifest.ts';
import { loadBook } from '../campaigns/book.ts';
import type { Store } from '../store/open.ts';
import { countersOf, totalsByAd } from '../store/totals.ts';

export interface AdTotal extends Counters {
  ad: string;
  key: string;
  headline: string;
  advertiser: string;
  campaign: string;
}

/** Most viewed first. An ad with no totals has zeros. */
export async function adTotals(store: Store): Promise<AdTotal[]> {
  const totals = await totalsByAd(store);
  const book = await loadBook(store);
  return book.ads
    .map(({ id, key, content, advertiser, campaign }) => ({
      ad: id,
      key,
      headline: content.text.headline,
      advertiser: book.advertisers.get(advertiser)?.name ?? '',
      campaign: book.campaigns.get(campaign)?.name ?? '',
      ...(totals.get(id) ?? countersOf(() => 0)),
    }))
    .sort((a, b) => b.views - a.views || (a.key < b.key ? -1 : 1));
}
