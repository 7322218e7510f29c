import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startNetwork } from '../../demo/network.ts';
import { toCsv } from '../../host/csv.ts';
import { Directory } from '../../protocol/network.ts';
import { withAds } from '../../protocol/pages.ts';
import { filePath, ROUTES } from '../../protocol/routes.ts';
import { testDatabase } from './context.ts';

/** A real network that stops when the running test ends. */
export async function testNetwork(options = {}) {
  const database = await testDatabase();
  const network = await startNetwork({ ...options, config: { database, ...options.config } });
  onTestFinished(() => network.stop());
  return network;
}

/** Imports house ads; each row has the columns of the first. Gives their ids by `ad_id`. */
export async function importAds(network, rows) {
  const full = rows.map((row) => ({
    campaign: `Campaign ${row.ad_id}`,
    headline: `Ad ${row.ad_id}`,
    url: 'https://shop.example/',
    ...row,
  }));
  const path = join(network.dir, 'ads.csv');
  writeFileSync(path, toCsv([Object.keys(full[0]), ...full.map(Object.values)]));
  const { ads } = await network.importCampaigns(path);
  return Object.fromEntries(ads.map(({ key, id }) => [key, id]));
}

export async function download({ url }, hash) {
  return new Uint8Array(await (await fetch(url + filePath(hash))).arrayBuffer());
}

/** Each edition's catalog as the public routes give it, with its ads and the hash of its file. */
export async function publishedCatalogs(network) {
  const { editions } = Directory.parse(await (await fetch(network.url + ROUTES.directory)).json());
  return Promise.all(
    editions.map(async ({ catalog: hash }) => {
      const signed = JSON.parse(Buffer.from(await download(network, hash)).toString());
      return {
        hash,
        ...(await withAds(JSON.parse(signed.body), (page) => download(network, page))),
      };
    }),
  );
}
