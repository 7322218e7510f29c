import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { toCsv } from '../../host/csv.ts';
import { adCells, campaignCells } from '../../server/campaigns/cells.ts';
import { checkFile } from '../../server/campaigns/import.ts';
import { sharedData } from '../support/shared-data.ts';
import { workbook } from '../support/workbook.ts';

const sample = (name) => readFileSync(new URL(`files/${name}`, import.meta.url), 'utf8');

async function check(content, file = {}) {
  const read = { name: 'Launch.csv', bytes: Buffer.from(content), ...file };
  const { format, plan, errors, warnings } = await checkFile(null, read, {
    byOperator: true,
    imageFile: async () => null,
  });
  const ads = plan.ads.map(({ campaign, after }) => ({
    ...campaignCells(campaign.after),
    ...adCells(after),
    campaign: campaign.after.name,
    campaignStatus: campaign.after.status,
    account: campaign.advertiser.name,
  }));
  return { format, ads, errors, warnings };
}

const GOOD = {
  campaign: 'C',
  headline: 'H',
  url: 'https://shop.example/',
  budget: '100',
  cpm: '2',
};

/** A file of good ads, each with some cells replaced. Semicolons leave the decimal mark open. */
function fileOf(...rows) {
  const full = rows.map((row, at) => ({ ...GOOD, ad_id: `a${at}`, ...row }));
  const header = [...new Set(full.flatMap(Object.keys))];
  return [header, ...full.map((row) => header.map((name) => `"${row[name] ?? ''}"`))]
    .map((cells) => cells.join(';'))
    .join('\n');
}

const errorAt = (row, column, message) =>
  expect.objectContaining({ row, column, message: expect.stringMatching(message) });

describe('cells', () => {
  it.each([
    ...[
      '2030-03-04',
      '2030/3/4',
      '20300304',
      '4.3.2030',
      '4 March 2030',
      '04-Mar-30',
      'Mar 4th, 2030',
      'Monday, March 4, 2030',
      '2030-03-04T00:00:00Z',
      '2030-03-04 12:00 AM',
      '47546',
    ].map((text) => ['start', text, '2030-03-04']),
    ['start', '3/14/2030', '2030-03-14'],
    ['start', '14/3/2030', '2030-03-14'],
    ...[
      '1234.5',
      '1,234.50',
      '1.234,50',
      '1 234,5',
      "1'234.50",
      '$1,234.50',
      '1234,50 €',
      'USD 1234.5',
      '1.2345E+03',
    ].map((text) => ['budget', text, '1234.50']),
    ['cpm', '0.33000000000000002', '0.33'],
    ['cpm', '0,125', '0.1250'],
    ['countries', 'uk; Germany; usa', 'GB; DE; US'],
    ['countries', 'NA, NO', 'NA; NO'],
    ['countries', 'All', ''],
    ['languages', 'EN; French', 'en; fr'],
    ['topics', 'Travel > Rail; coffee', 'travel/rail; food/coffee'],
    ['schedule', 'Sat-Sun 9:00-24:00', 'Sat 09:00-24:00; Sun 09:00-24:00'],
    ['conversion_url', '/thanks*', 'https://shop.example/thanks*'],
    ['status', 'PAUSED', 'paused'],
    ['headline', '🚲'.repeat(30), '🚲'.repeat(30)],
  ])('reads %s "%s"', async (field, text, value) => {
    const { ads, errors } = await check(fileOf({ [field]: text }));
    expect(errors).toEqual([]);
    expect(ads[0][field]).toBe(value);
  });

  it.each([
    ['start', '03/04/2030', /2030-04-03 or 2030-03-04; write/],
    ['start', '2030-02-30', /not a day/],
    ['start', 'soon', /YYYY-MM-DD/],
    ['cpm', '1.234', /write 1234 .* or 1.2340/],
    ['budget', '1,500', /ambiguous/],
    ['budget', '-5', /negative/],
    ['budget', '10k', /not an amount/],
    ['budget', '1,23,4', /not an amount/],
    ['budget', '0.005', /fraction of a cent/],
    ['budget', '9'.repeat(20), /too large/],
    ['budget', '', /no budget/],
    ['cpm', '', /no price/],
    ['cpc', '0.40', /also has a cpm/],
    ['campaign', '', /missing/],
    ['headline', '', /missing/],
    ['headline', 'x'.repeat(31), /31 characters; shorten it to 30/],
    ['headline', 'a\u202eb', /control character/],
    ['headline', '#REF!', /formula/],
    ['ad_id', '1.23457E+11', /rounded/],
    ['url', 'javascript:alert(1)', /https/],
    ['url', 'http://shop.example/', /https/],
    ['url', 'https://bank.example@shop.example/', /https/],
    ['url', 'https://shop.example/?id={gclid}', /macro/],
    ['countries', 'Georgia, United States', /not a country/],
    ['countries', '2276', /location id/],
    ['countries', ';', /lists nothing/],
    ['languages', 'pt-BR', /write "pt"/],
    ['topics', 'health', /not a topic/],
    ['topics', 'travel/trains', /such as "travel"/],
    ['keywords', '-free', /negative keyword/],
    ['keywords', 'bike\x1b[2J', /control character/],
    ['keywords', 'bike\u202e', /control character/],
    ['schedule', 'Mon 22:00-02:00', /split it/],
    ['conversion_url', 'https://other.example/*', /landing site/],
    ['cap_day', '0', /count of views/],
    ['image', 'https://shop.example/a.png', /nothing is downloaded/],
  ])('refuses %s "%s", with its row, column and fix', async (field, text, message) => {
    const { errors } = await check(fileOf({ campaign: 'Other' }, { [field]: text }));
    expect(errors).toEqual([errorAt(3, field, message)]);
  });

  it('lets other rows, or an option, settle what one cell leaves open', async () => {
    const { ads } = await check(
      fileOf({ start: '03/04/2030', end: '25/04/2030', budget: '1.500', cpm: '2,50' }),
    );
    expect(ads[0]).toMatchObject({ start: '2030-04-03', budget: '1500.00', cpm: '2.50' });
    expect((await check(fileOf({ start: '03/04/2030' }), { dates: 'mdy' })).ads[0].start).toBe(
      '2030-03-04',
    );
  });
});

describe('rows', () => {
  it('refuses rows that contradict each other or themselves', async () => {
    const { errors } = await check(
      fileOf(
        {},
        { budget: '200' },
        { ad_id: 'a0', headline: 'Other' },
        { start: '2030-02-01', end: '2030-01-01' },
      ),
    );
    expect(errors).toEqual([
      errorAt(3, 'budget', /row 2/),
      errorAt(4, 'ad_id', /row 2/),
      errorAt(5, 'end', /before the start/),
    ]);
  });

  it('refuses a row with too many cells, and a column that is there twice', async () => {
    expect(
      (await check('campaign,headline,url\nC,Hello, you,https://shop.example/')).errors,
    ).toEqual([errorAt(2, null, /4 cells.*quotes/)]);
    expect(
      (await check('campaign,headline,url,URL\nC,H,https://a.example/,https://b.example/')).errors,
    ).toEqual([errorAt(1, 'url', /two columns/)]);
  });

  it('names what it ignores or skips', async () => {
    const row = ['C', 'H', 'https://shop.example/', 'x', 2, 100];
    const { ads, warnings } = await check(
      toCsv([
        ['campaign', 'headline', 'url', 'Notes', 'cpm', 'budget'],
        row,
        row,
        ['Total', '', '', '', '', 200],
      ]),
    );
    expect(ads).toHaveLength(1);
    expect(warnings).toEqual([
      errorAt(1, 'Notes', /ignored/),
      errorAt(3, null, /repeats row 2/),
      errorAt(4, null, /totals/),
    ]);
  });

  it('takes corrections in place of cells, even of a column that the file lacks', async () => {
    const corrections = [
      { row: 2, column: 'Headline', value: 'Fixed' },
      { row: 2, column: 'url', value: 'https://shop.example/' },
    ];
    expect((await check('campaign,Headline\nC,', { corrections })).ads).toMatchObject([
      { headline: 'Fixed', url: 'https://shop.example/' },
    ]);
  });
});

describe('formats', () => {
  it('gives the same ads for a clean file, an untidy one and a workbook', async () => {
    const clean = await check(
      'campaign,ad_id,headline,url,end,daily_budget,cpm\nSommer,7,Grüße,https://shop.example/,2030-03-04,1200,0.33',
    );
    const untidy =
      'Kampagnen 2030\r\n\r\nCAMPAIGN;Ad ID;Headline;URL;End;Daily Budget (EUR);CPM\r\n;;;;;;\r\nSommer;7; Grüße ;https://shop.example/;04.03.2030;1.200,00;0,33\r\n';
    const rows = [
      ['Plan'],
      ['campaign', 'ad_id', 'headline', 'url', 'end', 'daily_budget', 'cpm'],
      ['Sommer', 7, 'Grüße', 'https://shop.example/', new Date('2030-03-04'), 1200, 0.33],
    ];
    expect(clean.ads).toMatchObject([
      { headline: 'Grüße', end: '2030-03-04', daily_budget: '1200.00', cpm: '0.33' },
    ]);
    expect(await check(Buffer.from(untidy, 'latin1'))).toEqual(clean);
    expect(await check(workbook({ Ads: rows }))).toEqual(clean);
  });

  it("gives Google Ads Editor's ads what their campaign and group rows say", async () => {
    const { format, ads, errors, warnings } = await check(
      Buffer.from(`\ufeff${sample('google.tsv')}`, 'utf16le'),
    );
    expect([format, errors]).toEqual(['google', []]);
    const shared = {
      campaign: 'Spring rides',
      account: 'Fernspoke Cycles',
      daily_budget: '25.00',
      budget: '',
      cpc: '',
      countries: 'DE; FR',
      languages: 'de; en',
      end: '2030-03-28',
      schedule: 'Mon 08:00-17:00; Sat 10:00-24:00',
    };
    expect(ads).toMatchObject([
      {
        ...shared,
        status: 'active',
        cpm: '2.25',
        keywords: 'gravel bike; steel bike',
        url: 'https://fernspoke.example/bikes?utm_source=tab',
      },
      {
        ...shared,
        status: 'paused',
        cpm: '0.33',
        keywords: '',
        headline: 'Café stops included',
        url: 'https://fernspoke.example/tours?x=1&utm_source=tab#map',
      },
    ]);
    expect(warnings).toEqual([
      errorAt(1, 'Headline 2', /ignored/),
      errorAt(1, 'Tracking template', /dropped/),
    ]);
  });

  it('refuses Google targeting that it would have to drop', async () => {
    const text = sample('google.tsv');
    expect((await check(text.replace('France', 'Paris,France'))).errors).toEqual([
      errorAt(4, 'Location', /not a country/),
    ]);
    expect((await check(text.replace('Exact', 'Negative Exact'))).errors).toEqual([
      errorAt(7, 'Criterion Type', /widen/),
    ]);
  });

  it("links Microsoft's rows by their parents' ids", async () => {
    const { format, ads, errors, warnings } = await check(sample('microsoft.csv'));
    expect([format, errors]).toEqual(['microsoft', []]);
    const shared = {
      campaign: 'Night trains',
      group: 'Sleepers',
      daily_budget: '40.00',
      cpc: '0.45',
      start: '2030-05-02',
      end: '2030-06-03',
      languages: 'de; fr',
      countries: 'CH',
      schedule: 'Fri 18:30-24:00',
      keywords: 'night train',
    };
    expect(ads).toMatchObject([
      { ...shared, ad_id: '9001', headline: 'Fall asleep in Zürich', status: 'active' },
      { ...shared, headline: 'A cabin of your own', description: 'No airport.', status: 'paused' },
    ]);
    expect(warnings).toEqual(
      expect.arrayContaining([
        errorAt(3, 'Type', /"account" are ignored/),
        errorAt(11, 'Status', /skipped/),
      ]),
    );
    expect(
      (await check(sample('microsoft.csv').replace('Campaign,Active', 'Campaign,Paused'))).ads[0]
        .campaignStatus,
    ).toBe('paused');
    expect(
      (
        await check(
          sample('microsoft.csv').replace('Keyword,Active', 'Ad Group Negative Keyword,Active'),
        )
      ).errors,
    ).toEqual([errorAt(8, 'Type', /widen/)]);
  });

  it("names EthicalAds' campaign after the file, and takes its price from defaults", async () => {
    const { format, ads } = await check(sample('ethicalads.csv'), {
      defaults: { cpm: '3', budget: '500' },
    });
    expect(format).toBe('ethicalads');
    expect(ads).toMatchObject([
      {
        campaign: 'Launch',
        ad_id: 'Launch A',
        status: 'active',
        description: 'A preview for every branch.',
        cpm: '3.00',
        budget: '500.00',
      },
      { ad_id: 'Launch B', status: 'paused' },
    ]);
  });
});

describe("Microsoft's published samples", () => {
  const published = (name, skip) =>
    check(readFileSync(sharedData(`ads/microsoft-bulk/${name}.csv`, skip)));

  it.for([
    ['expanded-text-ad', 'Contoso'],
    ['responsive-ad', 'Short Headline Here'],
    ['responsive-search-ad', 'Contoso'],
  ])('reads %s', async ([name, headline], { skip }) => {
    const { ads, errors } = await published(name, skip);
    expect(errors).toEqual([]);
    expect(ads).toMatchObject([
      {
        headline,
        description: expect.stringMatching(/^Find New/),
        url: expect.stringMatching(/womenshoesale$/),
      },
    ]);
  });

  it.for([
    ['campaign', errorAt(2, null, /under the wrong headers/)],
    ['campaign-location-criterion', errorAt(3, 'Target', /"190" is a vendor's location id/)],
    [
      'campaign-daytime-criterion',
      errorAt(3, 'Parent Id', /no row of this file has the Id "-111"/),
    ],
    ['ad-group', errorAt(null, null, /no ads/)],
    ['keyword', errorAt(null, null, /no ads/)],
  ])('refuses %s', async ([name, error], { skip }) => {
    expect((await published(name, skip)).errors).toEqual([error]);
  });
});
