// The prices that count for billing: only those that an ad had while approved.
import type { Price } from '../../protocol/money.ts';
import type { Ad, PastPrice } from '../store/ads.ts';
import type { Batch } from '../store/batches.ts';
import { newId } from '../store/ids.ts';
import { isCheaper } from './ledger.ts';

/** These ads with each approved price in force from today, and the prices that this replaces. */
export function agreePrices(changed: Ad[], today: number): { ads: Ad[]; past: PastPrice[] } {
  const past: PastPrice[] = [];
  const ads = changed.map((ad): Ad => {
    const { price, agreed } = ad.content;
    if (ad.review !== 'approved' || !price) return ad;
    if (agreed?.basis === price.basis && agreed.micros === price.micros) return ad;
    if (agreed) past.push({ ...agreed, id: newId(), ad: ad.id, last_day: today });
    const first_day = agreed ? today : 0;
    return { ...ad, content: { ...ad.content, agreed: { ...price, first_day } } };
  });
  return { ads, past };
}

/** The lowest approved price that the ad had on any day of the batch. */
export function priceDuring(
  { last_day }: Batch,
  { content: { agreed } }: Ad,
  past: PastPrice[],
  counts: { views: number; clicks: number },
): Price | undefined {
  return [...past, ...(agreed ? [agreed] : [])]
    .filter(({ first_day }) => first_day <= last_day)
    .sort((a, b) => (isCheaper(a, b, counts) ? -1 : 1))[0];
}
