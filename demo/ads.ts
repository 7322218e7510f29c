// The ad demo: a local network, a shop, a crowd, and a way in for a real browser.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { printJson } from '../host/process.ts';
import { printTable } from '../host/terminal.ts';
import { asRefusal } from '../protocol/errors.ts';
import { DAY_MS, dayOf } from '../protocol/time.ts';
import { BRANDS, writeDemoCampaigns } from './brands/index.ts';
import { offerBrowser } from './browser.ts';
import { type Crowd, gatherCrowd } from './crowd.ts';
import { type LocalNetwork, startNetwork } from './network.ts';
import { distPath } from './processes.ts';
import { startShop } from './shop.ts';

const DAY_SECONDS = 60;

export interface DemoOptions {
  /** 0 for any free one. */
  port: number;
  crowd: number;
  once?: boolean;
  open?: boolean;
  json?: boolean;
}

export async function runAdDemo(options: DemoOptions, signal: AbortSignal): Promise<void> {
  const shop = await startShop();
  let network: LocalNetwork | undefined;
  try {
    console.error('Starting a server, a PIR server and two trustees…');
    network = await startNetwork({
      time: dayOf(Date.now()) * DAY_MS,
      speed: options.once ? 0 : DAY_MS / (1000 * DAY_SECONDS),
      config: { name: 'Blindtab demo', listen: { port: options.port } },
    });
    console.error(`Publishing the ads of ${BRANDS.length} made-up brands…`);
    await network.importCampaigns(await writeDemoCampaigns(join(network.dir, 'brands'), shop.url));

    console.error(`${options.crowd} simulated people are fetching ads by PIR and sending ballots…`);
    const crowd = await gatherCrowd(
      network,
      options.crowd,
      BRANDS.flatMap(({ topics }) => topics),
    );
    await crowd.liveADay(signal);
    await network.settle();
    await printReport(network, options);
    if (options.once) return;

    const url = `${network.url}/console/#token=${network.adminToken}`;
    console.log(invitation(url));
    const profile = join(network.dir, 'browser');
    const browser = offerBrowser({ profile, url, open: options.open ?? false, signal });
    await keepLiving(network, crowd, options.crowd, signal).finally(
      () => signal.aborted && browser,
    );
  } finally {
    await network?.stop();
    await shop.close();
  }
}

async function printReport(network: LocalNetwork, { json, crowd }: DemoOptions): Promise<void> {
  const ads = (await network.totals())
    .sort((a, b) => b.views - a.views)
    .map(({ advertiser, headline, views, clicks, conversions }) => ({
      advertiser,
      headline,
      views,
      clicks,
      conversions,
    }));
  if (json) return printJson({ ads });
  console.log(
    `\nThe first report, which the trustees opened from sums of ${crowd} encrypted ballots:\n`,
  );
  printTable(ads);
  console.log(`
This is not how a real network is set up. Here a batch is opened with as little as one
ballot, so that you can watch yours arrive, and that hides nothing: a real one waits for
1,024 and adds noise. The clock is not real either: a day lasts ${DAY_SECONDS} seconds.`);
}

function invitation(url: string): string {
  return `
Report page   ${url}

Load the extension, say yes, open a new tab, click the ad, and press "Send my ballot now".
  Chrome      chrome://extensions → Developer mode → Load unpacked →
              ${distPath('extension/chrome')}
  Firefox     about:debugging#/runtime/this-firefox → Load Temporary Add-on →
              ${distPath('extension/firefox/manifest.json')}

Ctrl-C stops the demo and deletes its data.`;
}

/** Spreads the crowd's visits over the first half of each day, until `signal` ends it. */
async function keepLiving(
  network: LocalNetwork,
  crowd: Crowd,
  size: number,
  signal: AbortSignal,
): Promise<never> {
  for (;;) {
    const day = dayOf(network.now());
    while (dayOf(network.now()) === day) await sleep(250, undefined, { signal });
    await crowd.liveADay(signal, (500 * DAY_SECONDS) / Math.max(size, 1)).catch((error) => {
      // Between two epochs, or after the machine slept, the network needs a moment to catch up.
      const refusal = asRefusal(error);
      if (!refusal || signal.aborted) throw error;
      console.error(`The crowd skips a day: ${refusal.message}`);
    });
  }
}
