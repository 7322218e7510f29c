// The ads of the browser tests. Each is targeted, so a test decides which one shows.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { toCsv } from '../../../host/csv.ts';

/** The advertisers' site. Only the tests' proxy answers for it. */
export const SHOP = 'http://127.0.0.1:8400';

export const ADS = {
  coffee: {
    headline: 'Beans roasted on Monday',
    advertiser: 'Ember Roasters',
    topics: 'food/coffee',
  },
  rail: {
    headline: 'Wake up in the mountains',
    advertiser: 'Nightline Rail',
    topics: 'travel/rail',
  },
  editor: { headline: 'An editor that keeps up', advertiser: 'Quillbit', topics: 'technology' },
  tent: { headline: 'Pitch it in a minute', advertiser: 'Fernhollow', keywords: 'dome tent' },
  markup: {
    headline: '<img src=x onerror=alert(1)>',
    advertiser: '<b>Bold</b> & Co',
    topics: 'games',
  },
};

/** Returns the campaign file's path. */
export async function writeCatalog(dir: string) {
  const create = { width: 320, height: 180, channels: 3, background: '#7a4b2a' } as const;
  await sharp({ create }).png().toFile(join(dir, 'coffee.png'));
  const rows = Object.entries(ADS).map(([key, ad]) => ({
    campaign: key,
    ad_id: key,
    headline: '',
    advertiser: '',
    topics: '',
    keywords: '',
    ...ad,
    description: `All about the ${key} offer.`,
    url: `${SHOP}/${key}`,
    image: key === 'coffee' ? 'coffee.png' : '',
    conversion_url: `${SHOP}/${key}/thanks`,
    cpm: 2,
    daily_budget: 5000,
  }));
  const path = join(dir, 'campaigns.csv');
  writeFileSync(path, toCsv([Object.keys(rows[0] ?? {}), ...rows.map(Object.values)]));
  return path;
}
