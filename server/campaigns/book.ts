// All that the store holds of some advertisers' campaigns, read at one time.

import { groupBy } from '../../host/group-by.ts';
import { Refusal } from '../../protocol/errors.ts';
import { type Ad, listAds } from '../store/ads.ts';
import { type Advertiser, listAdvertisers, type Scope } from '../store/advertisers.ts';
import { type Balances, balancesFrom, loadBalances } from '../store/balances.ts';
import { type Campaign, listCampaigns } from '../store/campaigns.ts';
import type { Store } from '../store/open.ts';

/** Books share their rows, so never change one in place. */
export interface Book {
  advertisers: ReadonlyMap<string, Advertiser>;
  campaigns: ReadonlyMap<string, Campaign>;
  ads: readonly Ad[];
  balances: Balances;
}

export function emptyBook(): Book {
  return { advertisers: new Map(), campaigns: new Map(), ads: [], balances: balancesFrom([]) };
}

/** Jobs read the whole book on every pass, and it rarely changes. */
const latest = new WeakMap<Store, { stamp: string; campaigns: Campaign[]; ads: Ad[] }>();

export async function loadBook(store: Store, scope: Scope = null): Promise<Book> {
  // Revisions first: a change that lands during the other reads is then noticed on saving.
  const everyone = await listAdvertisers(store);
  const stamp = everyone.map(({ id, revision }) => `${id}${revision}`).join();
  let rows = latest.get(store);
  if (rows?.stamp !== stamp) {
    rows = { stamp, campaigns: await listCampaigns(store), ads: await listAds(store) };
    latest.set(store, rows);
  }
  const advertisers = byId(everyone.filter(({ id }) => scope === null || id === scope));
  const campaigns = byId(rows.campaigns.filter(({ advertiser }) => advertisers.has(advertiser)));
  const ads = rows.ads.filter(({ campaign }) => campaigns.has(campaign));
  return { advertisers, campaigns, ads, balances: await loadBalances(store) };
}

/** Someone else's campaign gets the same answer as one that does not exist. */
export function requireCampaign(book: Book, id: string): Campaign {
  const campaign = book.campaigns.get(id);
  if (!campaign) throw new Refusal('not_found', `there is no campaign ${id}`);
  return campaign;
}

export function requireAd(book: Book, id: string): Ad {
  const ad = book.ads.find((one) => one.id === id);
  if (!ad) throw new Refusal('not_found', `there is no ad ${id}`);
  return ad;
}

/** Each campaign with its ads. */
export function campaignsWithAds(book: Book): { campaign: Campaign; ads: Ad[] }[] {
  const ads = groupBy(book.ads, (ad) => ad.campaign);
  return [...book.campaigns.values()].map((campaign) => ({
    campaign,
    ads: ads.get(campaign.id) ?? [],
  }));
}

export function byId<T extends { id: string }>(rows: readonly T[]): Map<string, T> {
  return new Map(rows.map((row) => [row.id, row]));
}
