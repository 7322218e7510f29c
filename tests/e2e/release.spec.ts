// An operator's package, on its pins and the real clock.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startNetwork } from '../../demo/network.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { blindtab } from '../support/cli.ts';
import { SHOP } from './support/catalog.ts';
import { expect, test } from './support/fixtures.ts';
import { FOLDERS, installExtension } from './support/install.ts';
import { forwardTo } from './support/proxy.ts';

const CAMPAIGNS = `campaign,ad_id,headline,url,languages,topics,cpm,daily_budget
reading,reading,For readers of English,${SHOP}/,en,,2,5000
coffee,coffee,For coffee drinkers,${SHOP}/,,food/coffee,2,5000
`;

test('a contextual package names its trustees, keeps no profile, and is counted', {
  tag: '@firefox',
}, async ({ browserKind, scratch }) => {
  // Day passes are dated, and this test cannot move the clock.
  const untilMidnight = DAY_MS - (Date.now() % DAY_MS);
  test.skip(untilMidnight < 240_000, 'the UTC day is about to end');

  const campaigns = join(scratch, 'release.csv');
  writeFileSync(campaigns, CAMPAIGNS);
  const config = { name: 'Harbour Tab', delivery: { mode: 'bundle' as const } };
  const network = await startNetwork({ campaigns, config, time: Date.now(), speed: 1 });
  try {
    const flags = ['--dir', network.dir, '--server', network.url, '--out', scratch, '--json'];
    const built = await blindtab(['extension', 'build', '--targeting', 'contextual', ...flags]);
    const { unpacked } = JSON.parse(built.stdout).packages.find(
      ({ browser }: { browser: string }) => browser === FOLDERS[browserKind],
    );
    const install = await installExtension(browserKind, unpacked);
    try {
      install.browser.proxy.sites.set(network.url, forwardTo(network.url));
      const options = await install.options('welcome');
      await options.text('.facts', 'Trustee 1 and Trustee 2');
      await options.text('.brand', 'Harbour Tab');
      expect(await options.texts('.chip, [name=history]')).toEqual([]);
      await options.click('#yes');
      await options.text('#answered-yes');

      const tab = await install.newTab();
      await tab.text('.card', 'For readers of English');
      await expect.poll(install.queue).toEqual(['view']);
      expect(await tab.texts('.demo')).toEqual([]);
      await options.click('[href="#activity"]');
      await options.click('.send-now button');
      await options.text('.ballot', 'Receipt checked');

      await network.settle();
      expect(await network.totals()).toContainEqual(
        expect.objectContaining({ key: 'reading', views: 1, byInterest: 0 }),
      );
      expect(install.requests().map(({ url }) => url.pathname)).not.toContain(ROUTES.demo);
    } finally {
      await install.browser.stop();
    }
  } finally {
    await network.stop();
  }
});
