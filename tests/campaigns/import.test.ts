import { randomBytes } from 'node:crypto';
import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { BRANDS, writeDemoCampaigns } from '../../demo/brands/index.ts';
import { IMPORT_LIMITS } from '../../protocol/campaign-file.ts';
import { decodeCreative } from '../../protocol/creative.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { paceCampaigns } from '../../server/billing/pace.ts';
import { applyPlan } from '../../server/campaigns/apply.ts';
import { CreativeMaker } from '../../server/campaigns/creatives.ts';
import { checkCampaignFile, importCampaignFile } from '../../server/campaigns/import.ts';
import { listInventory, loadCreatives } from '../../server/campaigns/inventory.ts';
import { blindtab } from '../support/cli.ts';
import { FIRST_DAY, testContext } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';

const PAID =
  'campaign,ad_id,headline,url,daily_budget,cpm,countries\nC,a,First,https://shop.example/a,900,2,DE\nC,b,Second,https://shop.example/b,900,2,';

async function importer(config = {}) {
  const { context, clock } = await testContext(config);
  const dir = tempDir();
  const write = (content, name = 'ads.csv') => {
    writeFileSync(join(dir, name), content);
    return join(dir, name);
  };
  const tables = ['advertisers', 'campaigns', 'ads', 'creatives', 'audit', 'past_prices', 'rates'];
  return {
    context,
    clock,
    dir,
    write,
    load: (text, approve = true) => importCampaignFile(context, write(text), { approve }),
    dump: () =>
      Promise.all(tables.map((table) => context.store.selectFrom(table).selectAll().execute())),
    inventory: (days = 0) => listInventory(context.store, FIRST_DAY + days),
  };
}

describe('an import', () => {
  it('refuses creatives that together pass the limit, and counts equal ones once', async () => {
    const maker = new CreativeMaker({ maxBytes: 1000 }, 200);
    const make = (headline) =>
      maker.make(
        { headline, description: '', advertiser: 'A', url: 'https://shop.example/' },
        null,
      );
    for (const headline of ['One', 'Two', 'One', 'Two']) await make(headline);
    await expect(make('Three')).rejects.toMatchObject({ code: 'too_large' });
    expect(maker.made.size).toBe(2);
  });

  it('changes nothing when it is repeated', async () => {
    const { load, dump, clock } = await importer();
    const first = await load(PAID.replace(',a,', ',,'));
    const before = await dump();
    clock.time += 1000;
    expect(await load(PAID.replace(',a,', ',,'))).toEqual(first);
    expect(await dump()).toEqual(before);
  });

  it('saves nothing if any row is bad', async () => {
    const { load, dump } = await importer();
    await load(PAID);
    const before = await dump();
    const bad = `${PAID.replace('First', 'Changed')}\nD,c,Third,ftp://shop.example/,5,2,`;
    await expect(load(bad)).rejects.toMatchObject({
      code: 'bad_campaign_file',
      message: expect.stringMatching(/^ads.csv row 4, url: /),
    });
    expect(await dump()).toEqual(before);
  });

  it('is refused if the campaigns changed after it was checked', async () => {
    const { context, load, write, dump } = await importer();
    await load(PAID);
    const { book, plan } = await checkCampaignFile(context, write(PAID.replaceAll('900', '5')));
    await load(PAID.replace('First', 'Newer'));
    const before = await dump();
    await expect(
      applyPlan(context, plan, { book, approve: true, actor: 'test', source: 'test' }),
    ).rejects.toMatchObject({ code: 'conflict' });
    expect(await dump()).toEqual(before);
  });

  it('keeps a blank cell, erases [], and shows the difference first', async () => {
    const { context, load, write } = await importer();
    await load(PAID);
    const { plan, errors } = await checkCampaignFile(
      context,
      write('campaign,ad_id,headline,cpm,countries\nC,a,,3,[]\nC,b,,,'),
    );
    expect(errors).toEqual([]);
    expect(plan.ads.map(({ change }) => change?.fields)).toEqual([
      [
        { field: 'cpm', from: '2.00', to: '3.00' },
        { field: 'countries', from: 'DE', to: '' },
      ],
      undefined,
    ]);
  });

  it("refuses another currency than the network's", async () => {
    const { load } = await importer({ campaigns: { currency: 'EUR' } });
    await expect(load(PAID.replace(',2,', ',$2,'))).rejects.toThrow(/not in EUR/);
    await load(PAID.replace(',2,', ',2 €,'));
  });

  it('refuses a file past the limit by its size alone', async () => {
    const { context, write } = await importer();
    const path = write(PAID);
    truncateSync(path, IMPORT_LIMITS.fileBytes + 1);
    await expect(checkCampaignFile(context, path)).rejects.toMatchObject({ code: 'too_large' });
  });
});

describe('the inventory', () => {
  it('holds approved ads only, and no price or budget', async () => {
    const { load, inventory } = await importer();
    await load(PAID, false);
    expect(await inventory()).toEqual([]);
    await load(`${PAID}\nOurs,h,Free,https://shop.example/,,,`);
    const terms = (await inventory()).map((ad) => ad.terms);
    expect(terms.map(({ house, rate }) => [house ?? false, rate]).sort()).toEqual([
      [false, 1],
      [false, 1],
      [true, 1],
    ]);
    expect(new Set(terms.flatMap(Object.keys))).toEqual(
      new Set(['id', 'campaign', 'advertiser', 'targeting', 'weight', 'rate', 'house']),
    );
  });

  it.each([
    ['paused', 'status\nC,a,paused', 7],
    ['edited', 'headline\nC,a,New text', 7],
    ['made cheaper', 'cpm\nC,a,0.01', 7],
    ['made more than twice as dear', 'cpm\nC,a,4.01', 7],
    ['given keywords', 'keywords\nC,a,shoes', 7],
    ['paused while it counts conversions', 'status,conversion_url\nC,a,paused,/thanks', 30],
  ])('stops an ad that is %s, and keeps its slot', async (_how, edit, days) => {
    const { load, inventory } = await importer();
    const [{ id }] = (await load(PAID)).ads;
    await load(`campaign,ad_id,${edit}`, false);
    const on = async (day) => (await inventory(day)).find(({ terms }) => terms.id === id);
    expect(await on(0)).toMatchObject({ creative: null, terms: { rate: 0 } });
    expect(await on(days)).toBeDefined();
    expect(await on(days + 1)).toBeUndefined();
  });

  it('lets a price double without a review, but not by steps beyond that', async () => {
    const { context, load } = await importer();
    const [{ id }] = (await load(PAID)).ads;
    async function reviewAt(cpm, approve = false) {
      await load(`campaign,ad_id,cpm\nC,a,${cpm}`, approve);
      const ad = context.store.selectFrom('ads').select('review').where('id', '=', id);
      return (await ad.executeTakeFirstOrThrow()).review;
    }
    expect([await reviewAt(3), await reviewAt(4), await reviewAt(4)]).not.toContain('pending');
    expect(await reviewAt(5)).toBe('pending');
    await reviewAt(5, true);
    expect([await reviewAt(10), await reviewAt(11)]).toEqual(['approved', 'pending']);
  });

  it('reserves a slot before a flight, and frees it a week after', async () => {
    const { load, inventory } = await importer();
    await load('campaign,headline,url,start,end\nC,H,https://shop.example/,2030-01-03,2030-01-04');
    const shows = await Promise.all(
      [1, 2, 3, 4, 10, 11].map(async (day) =>
        (await inventory(day)).map(({ creative }) => creative !== null),
      ),
    );
    expect(shows).toEqual([[false], [true], [true], [false], [false], []]);
  });
});

describe('images', () => {
  const withImage = (name, headline = 'H') =>
    `campaign,ad_id,headline,url,image\nC,a,${headline},https://shop.example/,${name}`;
  const noise = (width, height) =>
    sharp(randomBytes(width * height * 3), { raw: { width, height, channels: 3 } });

  it("are turned upright, stripped and shrunk to the network's limit, and outlast an edit of the text", async () => {
    const { context, load, write, inventory } = await importer({
      delivery: { creativeBytes: 4096 },
    });
    const imageNow = async () => {
      const [{ creative }] = await inventory();
      expect(creative.length).toBeLessThanOrEqual(4096);
      return decodeCreative(
        (await loadCreatives(context.store, [creative.sha256])).get(creative.sha256),
      ).image;
    };
    write(await noise(900, 600).withMetadata({ orientation: 6 }).jpeg().toBuffer(), 'photo.jpg');
    await load(withImage('photo.jpg'));
    const image = await imageNow();
    const { format, exif, width, height } = await sharp(image).metadata();
    expect([format, exif, height > width]).toEqual(['webp', undefined, true]);
    await load(withImage('', 'Other'));
    expect(await imageNow()).toEqual(image);
    expect(await context.store.selectFrom('creatives').select('hash').execute()).toHaveLength(1);
  });

  it('are refused if missing, drawn, damaged, too large or outside the folder', async () => {
    const { context, load, write, dir } = await importer();
    const png = await noise(64, 64).png().toBuffer();
    write('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', 'drawn.png');
    write(png.subarray(0, 2000), 'cut.png');
    truncateSync(write(png, 'heavy.png'), IMPORT_LIMITS.imageBytes + 1);
    write(
      await sharp({ create: { width: 5001, height: 5000, channels: 3, background: 'red' } })
        .jpeg()
        .toBuffer(),
      'wide.jpg',
    );
    const reasons = {
      'none.png': /not supplied/,
      'drawn.png': /not a PNG/,
      'cut.png': /damaged/,
      'heavy.png': /the limit is/,
      'wide.jpg': /5001 × 5000 pixels/,
    };
    for (const [name, reason] of Object.entries(reasons))
      await expect(load(withImage(name))).rejects.toThrow(reason);

    write(png, 'private.png');
    mkdirSync(join(dir, 'inbox'));
    const { errors } = await checkCampaignFile(
      context,
      write(withImage('../private.png'), 'inbox/ads.csv'),
    );
    expect(errors).toMatchObject([
      { row: 2, column: 'image', message: expect.stringMatching(/outside/) },
    ]);
  });
});

it("the demo's brands all show at full rate, for as long as it runs", async () => {
  const { context, clock, dir, inventory } = await importer({ privacy: { minBatch: 5 } });
  await importCampaignFile(context, await writeDemoCampaigns(dir, 'http://127.0.0.1:1/shop'), {
    approve: true,
  });
  clock.time += 1000 * DAY_MS;
  await paceCampaigns(context);
  const showing = (await inventory(1000)).filter(
    ({ terms, creative }) => terms.rate === 1 && creative.length > 2000,
  );
  expect(showing).toHaveLength(BRANDS.length);
});

it('`campaign check --json` needs no network, and exits 1 on a bad row', async () => {
  const cwd = tempDir();
  writeFileSync(
    join(cwd, 'ads.csv'),
    'campaign,headline,url,start,budget,cpm\nC,Good,https://shop.example/,4 Mar 2030,10,0.33\nC,Bad,javascript:alert(1),,10,1',
  );
  const { status, stdout } = await blindtab(['campaign', 'check', 'ads.csv', '--json'], { cwd });
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    ads: [
      {
        campaign: 'C',
        headline: 'Good',
        description: '',
        url: 'https://shop.example/',
        start: '2030-03-04',
        end: null,
        cpm: 0.33,
      },
    ],
    errors: [{ row: 3, column: 'url' }],
    warnings: [],
  });
});
