// Whether an ad may show on a day, and if not, why.
import { sha256 } from '#core/node.js';
import { toHex } from '../../protocol/bytes.ts';
import { encodeJson } from '../../protocol/parse.ts';
import type { Ad } from '../store/ads.ts';
import type { Balance } from '../store/balances.ts';
import type { Campaign } from '../store/campaigns.ts';

export type Hold = 'ended' | 'rejected' | 'in_review' | 'paused' | 'budget_spent' | 'not_started';

/** Names what a review covers: the creative, and the keywords, which could reach for a sensitive search. */
export function stampOf({ creative, content }: Pick<Ad, 'creative' | 'content'>): string {
  const { keywords } = content.targeting;
  return (keywords ? toHex(sha256(encodeJson([creative, keywords]))) : creative).slice(0, 32);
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
