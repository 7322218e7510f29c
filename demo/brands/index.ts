// Writes the demo's brands as a campaign file with images, like one that an advertiser would bring.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { toCsv } from '../../host/csv.ts';
import { BRANDS } from './brands.ts';

export { BRANDS, type Brand } from './brands.ts';

/** More than any demo delivers in a day. With no total and no end, each rate stays at 1. */
const DAILY_BUDGET = 5000;

/** Returns the file's path. A brand's ad lands on `shopUrl/SLUG` and converts at `…/thanks`. */
export async function writeDemoCampaigns(dir: string, shopUrl: string): Promise<string> {
  await mkdir(dir, { recursive: true });
  const rows = await Promise.all(
    BRANDS.map(
      async ({ slug, name, campaign, headline, description, topics, keywords, cpm, svg }) => {
        const image = `${slug}.webp`;
        await sharp(Buffer.from(svg))
          .flatten()
          .webp({ lossless: true, effort: 0 })
          .toFile(join(dir, image));
        return {
          advertiser: name,
          campaign,
          ad_id: slug,
          headline,
          description,
          url: `${shopUrl}/${slug}`,
          image,
          topics: topics.join('; '),
          keywords: keywords.join('; '),
          conversion_url: `${shopUrl}/${slug}/thanks`,
          cpm,
          daily_budget: DAILY_BUDGET,
        };
      },
    ),
  );
  const path = join(dir, 'campaigns.csv');
  await writeFile(path, toCsv([Object.keys(rows[0] ?? {}), ...rows.map(Object.values)]));
  return path;
}
