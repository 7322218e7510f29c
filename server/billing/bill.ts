// Enters each opened batch in the ledger, exactly once.

import { groupBy } from '../../host/group-by.ts';
import { dayOf } from '../../protocol/time.ts';
import { knownEpoch } from '../admission/epochs.ts';
import { byId, loadBook } from '../campaigns/book.ts';
import type { Context } from '../context.ts';
import type { Job } from '../jobs/runner.ts';
import { pastPricesSince } from '../store/ads.ts';
import { lockAdvertisers } from '../store/advertisers.ts';
import { loadBalances, saveBalances } from '../store/balances.ts';
import type { Batch } from '../store/batches.ts';
import { listCampaigns } from '../store/campaigns.ts';
import {
  type Charge,
  claimBatch,
  insertCharges,
  lastOpenedDay,
  totalsOfBatch,
  unbilledBatches,
} from '../store/charges.ts';
import { atomically } from '../store/open.ts';
import { allowances, budgetsDuring } from '../store/rates.ts';
import { standardError } from '../tally/error.ts';
import { freeMicros, withDelivery, worth } from './ledger.ts';
import { priceDuring } from './prices.ts';

export const billJob: Job = { name: 'bill', run: billOpenedBatches };

export async function billOpenedBatches(context: Context): Promise<void> {
  for (const batch of await unbilledBatches(context.store)) await billBatch(context, batch);
}

async function billBatch({ store, now }: Context, batch: Batch): Promise<void> {
  const totals = await totalsOfBatch(store, batch.id);
  const ads = byId((await loadBook(store)).ads);
  const pastPrices = groupBy(await pastPricesSince(store, batch.first_day), ({ ad }) => ad);
  const error = standardError([(await knownEpoch(store, batch.manifest)).manifest.rules]);
  const budgets = await budgetsDuring(store, batch.first_day, batch.last_day);
  const allowed = await allowances(store, await lastOpenedDay(store));
  const cells = totals.flatMap((counts) => {
    const ad = ads.get(counts.ad);
    // A campaign that has yet to serve can have totals, but they are pure noise.
    if (!ad || !budgets.has(ad.campaign)) return [];
    const price = priceDuring(batch, ad, pastPrices.get(ad.id) ?? [], counts);
    return price ? [{ ...counts, ad, nanos: worth(price, counts) }] : [];
  });

  await atomically(store, async (tx) => {
    if (!(await claimBatch(tx, batch.id, sum(totals, 'views')))) return;
    await lockAdvertisers(
      tx,
      cells.map(({ ad }) => ad.advertiser),
    );
    const campaigns = byId(await listCampaigns(tx));
    const balances = await loadBalances(tx);
    const steps = [...groupBy(cells, ({ ad }) => ad.campaign)].map(([campaign, own]) => {
      const before = balances.of(campaign);
      const limits = {
        budget: campaigns.get(campaign)?.budget ?? null,
        servedUnder: budgets.get(campaign) ?? 0,
        allowance: allowed.get(campaign) ?? 0,
      };
      const nanos = own.reduce((total, cell) => total + cell.nanos, 0n);
      const after = withDelivery(before, nanos, limits, dayOf(now()));
      const charge: Charge = {
        campaign,
        batch: batch.id,
        day: batch.last_day,
        views: sum(own, 'views'),
        clicks: sum(own, 'clicks'),
        view_variance: Math.round(own.length * error.views ** 2),
        click_variance: Math.round(own.length * error.clicks ** 2),
        amount: after.billed - before.billed,
        free: freeMicros(after) - freeMicros(before),
        invoice: null,
      };
      return { after, charge };
    });
    await saveBalances(
      tx,
      steps.map(({ after }) => after),
    );
    await insertCharges(
      tx,
      steps.map(({ charge }) => charge),
    );
  });
}

function sum<K extends string>(rows: Record<K, number>[], key: K): number {
  return rows.reduce((total, row) => total + row[key], 0);
}
