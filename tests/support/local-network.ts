import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ballotPress } from '../../demo/ballots.ts';
import { startNetwork } from '../../demo/network.ts';
import { dayOf } from '../../protocol/time.ts';
import { slotAds } from '../../server/store/catalogs.ts';
import { epochOnDay } from '../../server/store/manifests.ts';
import { tempDir } from './folders.ts';

/** A campaign file of plain house ads. */
export function houseAds(count, word = 'Ad') {
  const path = join(tempDir(), 'ads.csv');
  const rows = Array.from(
    { length: count },
    (_, i) => `House,${word}${i},${word} number ${i},https://shop.example/${i}`,
  );
  writeFileSync(path, ['campaign,ad_id,headline,url', ...rows].join('\n'));
  return path;
}

/** Real processes with one trustee and a few ads, and a way to make ballots for them. */
export async function smallNetwork(config = {}, ads = 4) {
  const network = await startNetwork({
    trustees: 1,
    campaigns: houseAds(ads),
    config: { delivery: { mode: 'bundle' }, ...config },
  });
  onTestFinished(network.stop);
  const { store } = network.context;
  const epoch = await epochOnDay(store, dayOf(network.now()));
  const slots = await slotAds(store, epoch.id, 0);
  return {
    network,
    epoch,
    slots,
    press: await ballotPress(network.context, epoch),
    /** The decrypted views of each slot that has an ad. */
    async views() {
      const totals = await network.totals();
      const viewsOf = (id) => totals.find(({ ad }) => ad === id)?.views ?? 0;
      return Object.fromEntries([...slots].map(([slot, id]) => [slot, viewsOf(id)]));
    },
  };
}
