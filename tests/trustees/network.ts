// A real local network with two advertisers, and the operator's ways of looking at it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startNetwork } from '../../demo/network.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { importCampaignFile } from '../../server/campaigns/import.ts';
import { RUN_JOBS_ROUTE } from '../../server/serve.ts';
import { slotAds } from '../../server/store/catalogs.ts';
import { epochStatus } from '../../server/tally/status.ts';
import { blindtab } from '../support/cli.ts';
import { FIRST_DAY, testDatabase } from '../support/context.ts';
import { currentEpoch } from './ballots.ts';

const CAMPAIGNS = `advertiser,campaign,ad_id,headline,url
Alder,Tea,tea,Loose tea,https://alder.example/
Birch,Maps,maps,Paper maps,https://birch.example/
`;

export async function importAds(context) {
  const path = join(context.dir, 'campaigns.csv');
  writeFileSync(path, CAMPAIGNS);
  return (await importCampaignFile(context, path, { approve: true })).ads;
}

/** No epoch is planned until `addAds` is called. */
export async function tallyNetwork({ trustees = 2, ...config } = {}) {
  const network = await startNetwork({
    trustees,
    time: (FIRST_DAY + 0.5) * DAY_MS,
    config: {
      database: await testDatabase(),
      delivery: { mode: 'bundle' },
      epochs: { days: 5, leadDays: 0 },
      ...config,
    },
  });
  const { context, url, adminToken, dir, env } = network;
  let ads = [];
  return {
    ...network,
    async addAds() {
      ads = await importAds(context);
    },
    /** The slot of an ad in today's epoch. */
    async slotOf(key) {
      const slots = await slotAds(context.store, (await currentEpoch(context)).id, 0);
      const { id } = ads.find((ad) => ad.key === key);
      return [...slots].find(([, ad]) => ad === id)[0];
    },
    setDay: (days) => network.setTime((FIRST_DAY + days + 0.5) * DAY_MS),
    runJobs: () =>
      fetch(url + RUN_JOBS_ROUTE, {
        method: 'POST',
        headers: { authorization: `Bearer ${adminToken}` },
      }),
    views: async (key) => (await network.totals()).find((ad) => ad.key === key)?.views ?? 0,
    batches: async () => (await epochStatus(context, 0)).flatMap(({ batches }) => batches),
    operator: (...args) => blindtab([...args, '--dir', dir], { env }),
  };
}
