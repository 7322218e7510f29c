// Whether an ad may show on a day, and if not, why.
import { sha256 } from '#core/node.js';
import { toHex } from '../../protocol/bytes.ts';
import { encodeJson } from '../../protocol/parse.ts';
import type { Ad } from '../store/ads.ts';
import type { Balance } from '../store/balances.ts';
import type { Campaign } from '../store/campaigns.ts';

export type Hold = 'ended' | 'rejected' | 'in_review' | 'paused' | 'budget_spent' | 'not_started';

type Reviewed = Pick<Ad, 'creative' | 'content'>;

/** Names what a review covers: the creative, the price, and keywords, which can be sensitive. */
export function stampOf({ creative, content: { price, targeting } }: Reviewed): string {
  const covered = [creative, price?.basis, price?.micros, targeting.keywords];
  return toHex(sha256(encodeJson(covered)).subarray(0, 16));
}

/**
 * How far a price may rise, in all, without a review. Noise can make a count negative, and at a
 * huge price one such batch would cancel the spend of many later ones.
 */
const MAX_UNSEEN_RISE = 2;

/** The price in micros that the operator last saw. */
export function seenPrice({ content }: Reviewed): number | undefined {
  return content.risenFrom ?? content.price?.micros;
}

/** Whether the verdict on an ad stands after an edit. */
export function keepsReview(before: Reviewed, { creative, content }: Reviewed): boolean {
  const [old, price] = [before.content.price, content.price];
  const most = MAX_UNSEEN_RISE * (seenPrice(before) ?? 0);
  const isRise =
    old && price?.basis === old.basis && price.micros > old.micros && price.micros <= most;
  return (
    stampOf(before) ===
    stampOf({ creative, content: isRise ? { ...content, price: old } : content })
  );
}

/** Whether people, as against dates and budgets, let it show. */
export function isReleased(ad: Ad, campaign: Campaign): boolean {
  return ad.review === 'approved' && ad.status === 'active' && campaign.status === 'active';
}

/** What keeps the ad from showing, or null. */
export function holdOn(ad: Ad, campaign: Campaign, balance: Balance, day: number): Hold | null {
  const { firstDay = day, lastDay = day } = ad.content.targeting;
  const statuses = [ad.status, campaign.status];
  if (statuses.includes('ended') || lastDay < day) return 'ended';
  if (ad.review !== 'approved') return ad.review === 'rejected' ? 'rejected' : 'in_review';
  if (statuses.includes('paused')) return 'paused';
  if (balance.spent_day !== null) return 'budget_spent';
  return firstDay > day ? 'not_started' : null;
}
