// The operator's verdict on ads.
import { Refusal } from '../../protocol/errors.ts';
import { dayOf } from '../../protocol/time.ts';
import { paceCampaigns } from '../billing/pace.ts';
import { agreePrices } from '../billing/prices.ts';
import type { Context } from '../context.ts';
import { type Ad, insertPastPrices, saveAds } from '../store/ads.ts';
import { reviseAdvertiser } from '../store/advertisers.ts';
import { recordAudit } from '../store/audit.ts';
import { atomically } from '../store/open.ts';
import { byId, loadBook } from './book.ts';
import { stampOf } from './serving.ts';

export interface Verdict {
  /** Each with the stamp that it had when the reviewer saw it. */
  ads: { id: string; stamp: string }[];
  verdict: 'approved' | 'rejected';
  note: string;
}

export async function reviewAds(
  context: Context,
  actor: string,
  { ads, verdict, note }: Verdict,
): Promise<void> {
  const at = context.now();
  const book = await loadBook(context.store);
  const stored = byId(book.ads);
  const reviewed = [...byId(ads).values()].map(({ id, stamp }): Ad => {
    const ad = stored.get(id);
    if (!ad) throw new Refusal('not_found', `there is no ad ${id}`);
    if (stampOf(ad) !== stamp) {
      throw new Refusal('conflict', `"${ad.content.text.headline}" has changed; look at it again`);
    }
    const pulled = ad.review === 'approved' && verdict === 'rejected';
    return {
      ...ad,
      review: verdict,
      review_note: note || null,
      stopped_day: pulled ? dayOf(at) : ad.stopped_day,
    };
  });

  const priced = agreePrices(reviewed, dayOf(at));
  const owners = new Set(reviewed.map(({ advertiser }) => advertiser));
  await atomically(context.store, async (tx) => {
    for (const id of [...owners].sort()) {
      const seen = book.advertisers.get(id);
      if (seen) await reviseAdvertiser(tx, seen);
    }
    await saveAds(tx, priced.ads);
    await insertPastPrices(tx, priced.past);
    await recordAudit(
      tx,
      reviewed.map(({ advertiser, content }) => ({
        at,
        actor,
        advertiser,
        action: `ad ${verdict}`,
        detail: [content.text.headline, note].filter(Boolean).join(': '),
      })),
    );
  });
  await paceCampaigns(context, new Set(reviewed.map(({ campaign }) => campaign)));
}
