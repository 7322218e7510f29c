import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { fly, readTraffic, seededRandom, singleFlights, spreadOf } from '../../bench/flights.ts';
import { CENT, UNIT } from '../../protocol/money.ts';
import { billOpenedBatches } from '../../server/billing/bill.ts';
import { listInventory } from '../../server/campaigns/inventory.ts';
import { consoleServer } from '../support/console.ts';
import { ENGINES, replicaOf } from '../support/context.ts';
import { sharedData } from '../support/shared-data.ts';

/** A server with one advertiser, whose campaign C has the ad `a` on these terms. */
async function oneCampaign(terms, config = {}, engine = undefined) {
  const server = await consoleServer(config, engine);
  const shop = await server.advertiser('Shop');
  await shop.upload(
    `campaign,ad_id,headline,url,${Object.keys(terms)}\nC,a,H,https://shop.example/,${Object.values(terms)}`,
  );
  const { a } = await server.approveAll();
  const campaign = async () => (await shop.call('listCampaigns')).items[0];
  const invoice = async () =>
    (await server.operator.call('issueInvoices')).map(({ total }) => total / UNIT);
  return {
    ...server,
    shop,
    a,
    campaign,
    invoice,
    spend: async () => (await campaign()).spend / UNIT,
  };
}

describe.each(ENGINES)('on %s', (engine) => {
  it('screen, CSV and invoice agree to the cent at a CPM of 0.33, beside house ads', async () => {
    const { operator, advertiser, approveAll, open, nextDay } = await consoleServer({}, engine);
    const shop = await advertiser('Shop');
    await shop.upload(
      `campaign,ad_id,headline,url,budget,cpm\n${['C,a', 'C,b', 'C,c', 'D,d'].map((ad) => `${ad},H,https://shop.example/,500,0.33`).join('\n')}`,
    );
    await operator.upload('campaign,ad_id,headline,url\nHouse,h,H,https://shop.example/', {
      advertiser: shop.id,
    });
    const { a, b, c, d, h } = await approveAll();
    for (let day = 0; day < 9; day++) {
      await open(
        { [a]: 14, [b]: 1013, [c]: 1, [d]: 15, [h]: 5000 },
        { country: day % 2 ? 'DE' : null },
      );
      await nextDay();
    }

    // 9,252 and 135 views are worth 3.05316 and 0.04455. Rounding each day would give 3.06 and 0.
    for (const by of ['day', 'campaign', 'ad', 'bucket']) {
      const { total, rows } = await shop.call('getReport', { by });
      expect(total).toMatchObject({ counts: { views: 54_387 }, spend: 309 * CENT });
      expect(rows.reduce((sum, { figures }) => sum + (figures?.spend ?? 0), 0)).toBe(309 * CENT);
      const csv = parse(await shop.call('exportReport', { by }), { bom: true, columns: true });
      expect(csv.pop()).toMatchObject({ views: '54387', spend: '3.09' });
      expect(csv.map(({ spend }) => spend)).toEqual(
        rows.map(({ figures }) => (figures ? (figures.spend / UNIT).toFixed(2) : '')),
      );
    }
    const [{ id, lines, total }] = await operator.call('issueInvoices');
    expect(total).toBe(309 * CENT);
    expect(lines.map(({ campaign, views, amount }) => [campaign.name, views, amount])).toEqual([
      ['C', 9252, 305 * CENT],
      ['D', 135, 4 * CENT],
    ]);
    expect(
      parse(await shop.call('exportInvoice', { id }), { bom: true, columns: true }).map(
        ({ amount }) => amount,
      ),
    ).toEqual(['3.05', '0.04']);
  });

  it('bills a batch once and invoices it once, however many ask at the same time', async () => {
    const { context, operator, open, a, spend } = await oneCampaign(
      { budget: 100, cpm: 10 },
      {},
      engine,
    );
    const batch = await open({ [a]: 1000 }, { state: 'closed' });
    await context.store
      .updateTable('batches')
      .set({ state: 'final' })
      .where('id', '=', batch)
      .execute();
    // Two connections to one SQLite file in one process would wait for each other for ever.
    const other = engine === 'postgres' ? await replicaOf(context) : context;
    await Promise.all([context, other, context].map(billOpenedBatches));
    expect(await spend()).toBe(10);
    const issued = await Promise.all([1, 2, 3].map(() => operator.call('issueInvoices')));
    expect(issued.flat()).toMatchObject([{ number: 1, total: 10 * UNIT }]);
  });

  it('goes on billing after 100 days of the largest daily budget', async () => {
    const { open, nextDay, a, spend } = await oneCampaign(
      { daily_budget: 100_000_000, cpm: 5 },
      {},
      engine,
    );
    for (let day = 0; day < 100; day++) await nextDay();
    await open({ [a]: 1000 });
    expect(await spend()).toBe(5);
  });

  it('goes on pacing and billing after clicks at the largest price', async () => {
    const { open, nextDay, a, invoice } = await oneCampaign(
      { daily_budget: 5, cpc: 100_000_000 },
      {},
      engine,
    );
    for (let day = 0; day < 2; day++) {
      await open({ [a]: { views: 200_000, clicks: 100_000 } });
      expect(await invoice()).toEqual([5]);
      await nextDay();
    }
  });

  it("keeps a day's highest daily budget", async () => {
    const { shop, open, nextDay, a, campaign, spend } = await oneCampaign(
      { daily_budget: 5, cpm: 5 },
      {},
      engine,
    );
    const setDaily = (amount) => shop.upload(`campaign,ad_id,daily_budget\nC,a,${amount}`);
    await setDaily('0.01');
    await open({ [a]: 2000 });
    expect(await campaign()).toMatchObject({ dailyBudget: CENT, spend: 5 * UNIT });
    await nextDay();
    await setDaily('3');
    await open({ [a]: 2000 });
    expect(await spend()).toBe(8);
  });

  it('bills delivery under the budget of its days, and a lower budget from the next', async () => {
    const { shop, open, nextDay, today, a, campaign, spend, invoice } = await oneCampaign(
      { budget: 100, cpm: 10 },
      {},
      engine,
    );
    const { id } = await campaign();
    await shop.call('editCampaign', { id, budget: '10' });
    await nextDay();
    await open({ [a]: 4000 }, { first_day: today() - 1, last_day: today() - 1 });
    expect(await campaign()).toMatchObject({
      spend: 40 * UNIT,
      serving: { state: 'budget_spent' },
    });
    await open({ [a]: 500 });
    expect(await invoice()).toEqual([40]);
    expect((await shop.call('getReport', { by: 'campaign' })).rows[0].budgetLeft).toBe(0);

    await shop.upload('campaign,ad_id,budget,group\nC,a,10,G');
    expect((await shop.call('getAd', { id: a })).cells.group).toBe('G');
    await shop.call('editCampaign', { id, budget: '100' });
    await open({ [a]: 1000 });
    expect(await spend()).toBe(50);
  });
});

describe('a bill', () => {
  it('stops at a budget of 1,000 views, and a larger budget does not bill what was free', async () => {
    const { context, shop, open, a, campaign, invoice, today } = await oneCampaign({
      budget: '0.33',
      cpm: '0.33',
    });
    await open({ [a]: 600 });
    expect(await invoice()).toEqual([0.2]);
    await open({ [a]: 2400 });
    expect(await invoice()).toEqual([0.13]);
    expect(await campaign()).toMatchObject({
      spend: 33 * CENT,
      free: 66 * CENT,
      serving: { state: 'budget_spent' },
    });
    expect(await listInventory(context.store, today())).toMatchObject([{ creative: null }]);

    const { id } = await campaign();
    await expect(shop.call('editCampaign', { id, budget: '0.30' })).rejects.toThrow(
      /already spent/,
    );
    await shop.call('editCampaign', { id, budget: '5' });
    await open({ [a]: 1000 });
    expect(await invoice()).toEqual([0.33]);
    expect((await listInventory(context.store, today()))[0].creative).not.toBeNull();
  });

  it('stays within the daily budgets of the days served', async () => {
    const { open, nextDay, a, spend } = await oneCampaign({ daily_budget: 5, cpc: 1 });
    await open({ [a]: { views: 900, clicks: 8 } });
    expect(await spend()).toBe(5);
    await nextDay();
    await open({ [a]: { views: 900, clicks: 1 } });
    expect(await spend()).toBe(9);
  });

  it('takes late ballots of a campaign that was stopped by lowering its budget', async () => {
    const { shop, open, nextDay, a, campaign, spend } = await oneCampaign({ budget: 100, cpm: 10 });
    await open({ [a]: 1000 });
    await shop.call('editCampaign', { id: (await campaign()).id, budget: '10' });
    expect((await campaign()).serving.state).toBe('budget_spent');
    await nextDay();
    await open({ [a]: 20_000 });
    expect(await spend()).toBe(100);
  });

  it('never charges for what an invoice called free', async () => {
    const { operator, open, nextDay, a } = await oneCampaign({ daily_budget: 5, cpc: 1 });
    const lines = async () => (await operator.call('issueInvoices'))[0].lines;
    await open({ [a]: { views: 900, clicks: 8 } });
    expect(await lines()).toMatchObject([{ amount: 5 * UNIT, free: 3 * UNIT }]);
    await nextDay();
    await open({ [a]: { views: 900, clicks: 1 } });
    expect(await lines()).toMatchObject([{ amount: UNIT, free: 0 }]);
  });

  it('counts a lower price only from the day of its approval', async () => {
    const { shop, approveAll, open, nextDay, today, a, spend } = await oneCampaign({
      budget: 1000,
      cpm: 5,
    });
    await shop.call('editAd', { id: a, cells: { cpm: '0.000001' } });
    await open({ [a]: 1000 });
    expect(await spend()).toBe(5);
    await shop.call('editAd', { id: a, cells: { cpm: '2' } });
    await nextDay();
    await approveAll();
    await open({ [a]: 1000 }, { first_day: today() - 1, last_day: today() - 1 });
    expect(await spend()).toBe(10);
    await open({ [a]: 1000 });
    expect(await spend()).toBe(12);
  });

  it("goes by the ballots' day, and by the lower price across a change", async () => {
    const { shop, open, nextDay, today, a, spend } = await oneCampaign({ budget: 1000, cpm: 2 });
    const first = today();
    await nextDay();
    await shop.call('editAd', { id: a, cells: { cpm: '4' } });
    expect((await shop.call('getAd', { id: a })).review).toBe('approved');
    await nextDay();
    const steps = [];
    for (const [from, to] of [
      [0, 0],
      [1, 2],
      [2, 2],
    ]) {
      await open({ [a]: 1000 }, { first_day: first + from, last_day: first + to });
      steps.push(await spend());
    }
    expect(steps).toEqual([2, 4, 8]);
  });

  it('sums noise with its sign, yet is never negative and never takes an invoice back', async () => {
    const { shop, open, a, spend, invoice } = await oneCampaign(
      { budget: 10, cpm: 10 },
      { privacy: { profile: 'noised' } },
    );
    const steps = [];
    for (const views of [-40, 100, -20]) {
      await open({ [a]: views });
      steps.push(await spend());
    }
    expect(steps).toEqual([0, 0.6, 0.4]);
    expect(await invoice()).toEqual([0.4]);
    await open({ [a]: -30 });
    expect([await spend(), await invoice()]).toEqual([0.4, []]);
    await open({ [a]: 50 });
    expect(await invoice()).toEqual([0.2]);
    // Five batches of two trustees: 32·√10 and 8·√10.
    expect((await shop.call('getReport')).total).toMatchObject({
      counts: { views: 60 },
      error: { views: 101, clicks: 25 },
      ctr: null,
    });
  });

  it('takes no noise from before the campaign began', async () => {
    const { open, a, spend } = await oneCampaign(
      { budget: 10, cpm: 10, start: '2030-01-09' },
      { privacy: { profile: 'noised' } },
    );
    await open({ [a]: 70 });
    expect(await spend()).toBe(0);
  });
});

describe('pacing', () => {
  it.each([
    ['views', { budget: 200, cpm: 10 }],
    ['clicks', { budget: 200, cpc: '0.50' }],
    ['a daily budget', { daily_budget: '14.29', cpm: 10 }],
  ])("steers the catalog's rate to spend a 14-day flight of %s", async (_basis, terms) => {
    const { context, open, nextDay, today, a, campaign } = await oneCampaign(
      { ...terms, end: '2030-01-14' },
      { privacy: { profile: 'exact', minBatch: 400 } },
    );
    const batches = [];
    let carried = 0;
    for (let day = 0; day < 18; day++) {
      const half = 3000 * (await listInventory(context.store, today()))[0].terms.rate;
      const views = Math.round(carried + half);
      carried = half;
      batches.push(
        await open({ [a]: { views, clicks: Math.round(views / 50) } }, { state: 'closed' }),
      );
      await context.store
        .updateTable('batches')
        .set({ state: 'final' })
        .where('id', '=', batches.at(-3) ?? '')
        .execute();
      await billOpenedBatches(context);
      await nextDay();
    }
    const { spend, free } = await campaign();
    expect(spend / UNIT).toBeLessThanOrEqual(200.06);
    expect((spend + free) / UNIT / 200).toSatisfy((share) => share > 0.93 && share < 1.08);
  });

  it('delivers 0.95 to 1.08 of a 14-day budget on real traffic, two days late', async ({
    skip,
  }) => {
    const traffic = await readTraffic(sharedData('ads/feed-log.csv.gz', skip));
    const random = seededRandom(1);
    const landings = singleFlights(traffic, 14).flatMap((flight) =>
      traffic.days.flatMap((_, offset) =>
        fly(traffic, [flight], { days: 14, offset, lag: 2, noise: 0, random }),
      ),
    );
    const [low, , high] = spreadOf(landings.map(({ delivered }) => delivered));
    expect(low).toBeGreaterThanOrEqual(0.95);
    expect(high).toBeLessThanOrEqual(1.08);
  });
});
