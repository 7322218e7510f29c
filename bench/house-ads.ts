// Fills a local network with made-up text ads.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LocalNetwork } from '../demo/network.ts';
import { toCsv } from '../host/csv.ts';
import { TOPICS } from '../protocol/topics.ts';

/** Resolves once devices can fetch them by PIR. It stops the trustees, whose work is then done. */
export async function publishHouseAds(network: LocalNetwork, ads: number): Promise<void> {
  console.error(`Publishing ${ads} ads`);
  const rows = Array.from({ length: ads }, (_, ad) => [
    `Campaign ${ad >> 4}`,
    `Ad ${ad}`,
    'https://shop.example/',
    TOPICS[ad % TOPICS.length]?.path ?? '',
  ]);
  const path = join(network.dir, 'ads.csv');
  writeFileSync(path, toCsv([['campaign', 'headline', 'url', 'topics'], ...rows]));
  await network.importCampaigns(path);
  await Promise.all(network.trustees.map((trustee) => trustee.stop()));
  // The PIR server is ready once it has built every edition.
  const [[pirServer] = []] = network.context.config.delivery.pirServers;
  while (!(await fetch(`${pirServer}/readyz`)).ok)
    await new Promise((resolve) => setTimeout(resolve, 500));
}
