// Saves a plan in one transaction.

import { groupBy } from '../../host/group-by.ts';
import { Refusal } from '../../protocol/errors.ts';
import { dayOf } from '../../protocol/time.ts';
import { withBudget } from '../billing/ledger.ts';
import { paceCampaigns } from '../billing/pace.ts';
import { agreePrices } from '../billing/prices.ts';
import type { Context } from '../context.ts';
import { type Ad, dropCreatives, insertPastPrices, saveAds, saveCreatives } from '../store/ads.ts';
import { insertAdvertisers, reviseAdvertiser } from '../store/advertisers.ts';
import { type AuditEntry, recordAudit } from '../store/audit.ts';
import { loadBalances, saveBalances } from '../store/balances.ts';
import { saveCampaigns } from '../store/campaigns.ts';
import { atomically, type Store } from '../store/open.ts';
import { type Book, byId } from './book.ts';
import type { Plan } from './plan.ts';
import { holdOn } from './serving.ts';

export interface Applying {
  /** What the plan was made from. It is refused if any of that has changed since. */
  book: Book;
  /** Approves every ad of the plan that awaits review. */
  approve: boolean;
  actor: string;
  /** The file's name, or where else the edits came from. */
  source: string;
}

export async function applyPlan(context: Context, plan: Plan, applying: Applying): Promise<void> {
  const { book, approve } = applying;
  const now = context.now();
  const campaigns = plan.campaigns.filter(({ change }) => change);
  const ads = new Map<string, Ad>();
  for (const { after, change } of plan.ads) {
    if (approve && after.review === 'pending') ads.set(after.id, { ...after, review: 'approved' });
    else if (change) ads.set(after.id, after);
  }
  noteStops(ads, plan, book, dayOf(now));
  const priced = agreePrices([...ads.values()], dayOf(now));

  const touched = new Set([
    ...campaigns.map(({ after }) => after.id),
    ...[...ads.values()].map((ad) => ad.campaign),
  ]);
  const advertisers = byId(
    plan.campaigns.filter(({ after }) => touched.has(after.id)).map((one) => one.advertiser),
  );
  if (advertisers.size === 0) return;

  await atomically(context.store, async (tx) => {
    await insertAdvertisers(
      tx,
      [...advertisers.values()].filter(({ id }) => !book.advertisers.has(id)),
    );
    for (const id of [...advertisers.keys()].sort()) {
      const seen = book.advertisers.get(id);
      if (seen) await reviseAdvertiser(tx, seen);
    }
    await saveCampaigns(
      tx,
      campaigns.map(({ after }) => after),
    );
    await rebalance(tx, campaigns, dayOf(now));
    await saveCreatives(tx, plan.creatives);
    await saveAds(tx, priced.ads);
    await dropCreatives(
      tx,
      plan.ads.flatMap(({ before, change }) =>
        before && change?.needsReview ? [before.creative] : [],
      ),
    );
    await insertPastPrices(tx, priced.past);
    await recordAudit(tx, auditEntries(plan, applying, ads, now));
  });
  await paceCampaigns(context, touched);
}

async function rebalance(tx: Store, campaigns: Plan['campaigns'], today: number): Promise<void> {
  const balances = await loadBalances(tx);
  const changed = campaigns
    .filter(({ before, after }) => before && before.budget !== after.budget)
    .map(({ after: { id, name, budget } }) => {
      if (balances.of(id).billed > (budget ?? Infinity)) {
        throw new Refusal('conflict', `"${name}" has just spent more than that budget; raise it`);
      }
      return withBudget(balances.of(id), budget, today);
    });
  await saveBalances(tx, changed);
}

/** Records in `ads` which of them stop showing today. */
function noteStops(ads: Map<string, Ad>, plan: Plan, book: Book, today: number): void {
  const campaigns = byId(plan.campaigns.map(({ after }) => after));
  for (const before of book.ads) {
    const was = book.campaigns.get(before.campaign);
    const is = campaigns.get(before.campaign);
    if (!was || !is) continue;
    const balance = book.balances.of(was.id);
    const after = ads.get(before.id) ?? before;
    if (!holdOn(before, was, balance, today) && holdOn(after, is, balance, today)) {
      ads.set(after.id, { ...after, stopped_day: today });
    }
  }
}

function auditEntries(
  plan: Plan,
  { actor, source, approve }: Applying,
  saved: Map<string, Ad>,
  at: number,
): AuditEntry[] {
  const entries: AuditEntry[] = [];
  const add = (advertiser: string, action: string, detail: string): void => {
    entries.push({ at, actor, advertiser, action, detail });
  };
  const describe = ({ change }: Plan['ads' | 'campaigns'][number]): string =>
    (change?.fields ?? [])
      .map(({ field, from, to }) => `${field} ${from && `${from} → `}${to || 'none'}`)
      .join('; ');

  for (const campaign of plan.campaigns.filter(({ change }) => change)) {
    const { advertiser, after, before } = campaign;
    add(
      advertiser.id,
      before ? 'campaign changed' : 'campaign added',
      `${after.name}: ${describe(campaign) || 'house ads'}`,
    );
  }
  const ads = plan.ads.filter(({ after }) => saved.has(after.id));
  for (const [advertiser, own] of groupBy(ads, ({ after }) => after.advertiser)) {
    const added = own.filter(({ before }) => !before).length;
    const approved = approve ? own.filter(({ after }) => after.review === 'pending').length : 0;
    if (added > 0) add(advertiser, 'ads added', `${added} from ${source}`);
    if (approved > 0) add(advertiser, 'ads approved', `${approved} from ${source}`);
    for (const ad of own.filter(({ before, change }) => before && change)) {
      add(advertiser, 'ad changed', `${ad.after.content.text.headline}: ${describe(ad)}`);
    }
  }
  return entries;
}
