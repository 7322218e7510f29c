import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { insertSlots } from '../../server/store/catalogs.ts';
import { epochOnDay } from '../../server/store/manifests.ts';
import { consoleServer } from '../support/console.ts';

async function threeAds() {
  const server = await consoleServer();
  const shop = await server.advertiser('Shop');
  await shop.upload(
    `campaign,ad_id,headline,url,budget,cpm\n${['a,=1+1', 'b,Bee', 'c,Sea'].map((ad) => `C,${ad},https://shop.example/,500,2`).join('\n')}`,
  );
  return { ...server, shop, ...(await server.approveAll()) };
}

it('gives each day its state, and never shows a pending day as 0', async () => {
  const { shop, open, nextDay, today, a } = await threeAds();
  expect(await shop.call('getReport')).toMatchObject({ total: null, rows: [{ figures: null }] });
  const steps = [
    () => open({ [a]: 100 }),
    () => null,
    () => open({ [a]: 200 }, { first_day: today() - 1 }),
    () => null,
    () => open({}, { state: 'unopened', ballots: 7 }),
    () => open({}, { state: 'closed' }),
    () => open({}, { state: 'open' }),
  ];
  for (const step of steps) {
    await step();
    await nextDay();
  }

  const { rows, ballots } = await shop.call('getReport', { by: 'day' });
  expect(
    rows.reverse().map(({ state, figures }) => [state, figures?.counts.views ?? null]),
  ).toEqual([
    ['final', 100],
    ['merged', null],
    ['final', 200],
    ['final', 0],
    ['unopened', null],
    ['awaiting_trustees', null],
    ['open', null],
    ['open', null],
  ]);
  expect(ballots).toEqual({ opened: 4000, waiting: 4000, unopened: 7 });
  const csv = parse(await shop.call('exportReport', { by: 'day' }), { bom: true, columns: true });
  expect(csv.map(({ views }) => views)).toEqual(['', '', '', '', '0', '200', '', '100', '300']);
  expect(
    (await shop.call('getReport', { from: '2030-01-02', to: '2030-01-03' })).total.counts.views,
  ).toBe(200);
  await expect(
    shop.call('getReport', { from: '2030-01-03', to: '2030-01-02' }),
  ).rejects.toMatchObject({ code: 'bad_request' });
});

it('folds small rows for an advertiser, but not campaign totals, and not for the operator', async () => {
  const { shop, operator, open, a, b, c } = await threeAds();
  const batch = await open({ [a]: 10, [b]: { views: 9, clicks: 1 }, [c]: 1 });
  const views = async (client, by) =>
    (await client.call('getReport', { by })).rows.map(({ label, figures }) => [
      label,
      figures?.counts.views,
    ]);
  expect(await views(shop, 'ad')).toEqual([
    ['=1+1', 10],
    ['Other', 10],
    ['Bee', undefined],
    ['Sea', undefined],
  ]);
  expect(await views(shop, 'campaign')).toEqual([['C', 20]]);
  expect(await views(operator, 'ad')).toEqual([
    ['=1+1', 10],
    ['Bee', 9],
    ['Sea', 1],
  ]);
  await expect(shop.call('exportBundle', { id: batch })).rejects.toMatchObject({
    code: 'forbidden',
  });
});

it('keeps text as text in exports, and an exported file imports as no change', async () => {
  const { shop, operator, open, a } = await threeAds();
  await open({ [a]: 50 });
  await shop.call('editAd', {
    id: a,
    cells: {
      cpm: '1.2340',
      advertiser: 'Another brand',
      description: '@home; "now"',
      schedule: 'Mon 08:00-09:30',
      topics: 'travel; food',
    },
  });
  expect(await shop.call('exportReport', { by: 'ad' })).toMatch(/^\ufeffad,.*\r\n'=1\+1,/);
  const file = await shop.call('exportAds');
  expect(file).toContain(`'=1+1,"'@home; ""now"""`);
  for (const client of [shop, operator]) {
    expect(await client.upload(file)).toMatchObject({ unchanged: 3, changes: [] });
  }
});

it('says why an ad is not serving', async () => {
  const { context, shop, operator, approveAll, open, nextDay, today, a } = await threeAds();
  const why = async () => Object.values((await shop.call('getAd', { id: a })).serving).join(': ');
  const edit = (cells) => shop.call('editAd', { id: a, cells });
  expect(await why()).toMatch(/^publishing/);
  await insertSlots(context.store, [
    { manifest: (await epochOnDay(context.store, today())).id, edition: 0, slot: 0, ad: a },
  ]);
  expect(await why()).toMatch(/^serving/);

  const { stamp } = await shop.call('getAd', { id: a });
  await edit({ headline: 'Switched' });
  expect(await why()).toMatch(/^in_review/);
  await expect(
    operator.call('reviewAds', { ads: [{ id: a, stamp }], verdict: 'approved' }),
  ).rejects.toMatchObject({ code: 'conflict' });
  await operator.call('reviewAds', {
    ads: [{ id: a, stamp: (await shop.call('getAd', { id: a })).stamp }],
    verdict: 'rejected',
    note: 'Too loud',
  });
  expect(await why()).toMatch(/^rejected.*Too loud/);

  await edit({ headline: 'Quieter', start: '2030-01-02' });
  await approveAll();
  expect(await why()).toMatch(/^not_started: Starts on 2030-01-02/);
  for (let day = 0; day < 3; day++) {
    await open({ elsewhere: 500 });
    await nextDay();
  }
  expect(await why()).toMatch(/^no_audience/);
  await shop.call('editCampaign', {
    id: (await shop.call('getAd', { id: a })).campaign.id,
    status: 'paused',
  });
  expect(await why()).toMatch(/^paused: The campaign/);
  expect((await shop.call('listAudit')).map(({ action }) => action)).toEqual(
    expect.arrayContaining(['ad changed', 'ad rejected', 'ad approved', 'campaign changed']),
  );
});
