// Whether a campaign file imports in time linear in its rows.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { importCampaignFile } from '../../server/campaigns/import.ts';
import { closeContext, createNetworkFolder, openContext } from '../../server/context.ts';

const HEADER = 'campaign,ad_id,headline,description,url,end,budget,cpm,topics,countries';

/** CPU seconds to import paid ads, 16 to a campaign, into a new network, and then once more. */
async function importSeconds(rows: number): Promise<number[]> {
  const dir = await mkdtemp(join(tmpdir(), 'blindtab-bench-'));
  const path = join(dir, 'ads.csv');
  const lines = Array.from(
    { length: rows },
    (_, i) =>
      `Campaign ${i >> 4},ad-${i},Headline ${i},"Some text, about ${i}.",https://shop.example/${i},2099-12-31,500.00,2.50,travel; food,DE; FR`,
  );
  await writeFile(path, [HEADER, ...lines].join('\n'));
  await createNetworkFolder(dir, { version: 1 });
  const context = await openContext(dir);
  try {
    const seconds: number[] = [];
    for (const _pass of ['new', 'unchanged']) {
      const before = process.cpuUsage();
      const { ads } = await importCampaignFile(context, path, { approve: true });
      const { user, system } = process.cpuUsage(before);
      if (ads.length !== rows) throw new Error(`${ads.length} of ${rows} rows were imported`);
      seconds.push((user + system) / 1e6);
    }
    return seconds;
  } finally {
    await closeContext(context);
    await rm(dir, { recursive: true });
  }
}

export async function run({ ads = 65_536 }: { ads?: number }): Promise<Record<string, unknown>> {
  const eighth = Math.ceil(ads / 8);
  await importSeconds(Math.ceil(eighth / 4));
  const [small = 0] = await importSeconds(eighth);
  const [large = 0, again] = await importSeconds(ads);
  return {
    row_time_vs_an_eighth: large / ads / (small / eighth),
    rows: ads,
    cpu_seconds: large,
    cpu_seconds_for_an_eighth: small,
    cpu_seconds_to_repeat: again,
  };
}
