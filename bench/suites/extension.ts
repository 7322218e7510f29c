// The new tab's first paint beside an empty extension page's, and what a day costs, in real browsers.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PAD } from '../../client/store/network.ts';
import { type LocalNetwork, startNetwork } from '../../demo/network.ts';
import { toCsv } from '../../host/csv.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS, HOUR_MS } from '../../protocol/time.ts';
import { TOPICS } from '../../protocol/topics.ts';
import { BROWSER_NAMES, browserPath } from '../../scripts/lib/browsers.mjs';
import { readTree, zip } from '../../server/packaging/files.ts';
import type { BrowserName } from '../../tests/e2e/support/driver.ts';
import {
  builtExtension,
  type Install,
  installExtension,
  SERVER,
} from '../../tests/e2e/support/install.ts';
import { forwardTo } from '../../tests/e2e/support/proxy.ts';
import { type Tab, until } from '../../tests/e2e/support/tab.ts';

type Figures = Record<string, number | null>;

const PAINTS = 15;
const DAYS = 3;
/** A device wakes about this often. */
const STEP_MS = 4 * HOUR_MS;
/** Linux counts CPU time in hundredths of a second. */
const TICKS_PER_SECOND = 100;

export async function run({ ads = 4000 }: { ads?: number }): Promise<Figures> {
  BROWSER_NAMES.forEach(browserPath);
  const scratch = mkdtempSync(join(tmpdir(), 'blindtab-bench-'));
  const figures: Figures = { ads };
  let network: LocalNetwork | undefined;
  try {
    const config = { delivery: { editionAds: Math.max(ads, 64) }, jobs: { intervalMs: 10_000 } };
    network = await startNetwork({ trustees: 1, campaigns: writeAds(scratch, ads), config });
    for (const browser of ['chromium', 'firefox'] as const) {
      for (const [field, value] of Object.entries(await measure(browser, network, scratch))) {
        figures[`${browser}_${field}`] = value;
      }
    }
    return figures;
  } finally {
    await network?.stop();
    rmSync(scratch, { recursive: true, force: true });
  }
}

function writeAds(dir: string, count: number): string {
  const header = ['campaign', 'headline', 'url', 'topics', 'cpm', 'daily_budget'];
  const rows = Array.from({ length: count }, (_, index) => {
    const topic = TOPICS[index % TOPICS.length]?.path ?? '';
    return [`Campaign ${index}`, `Ad ${index}`, `https://shop.example/${index}`, topic, 2, 5000];
  });
  const path = join(dir, 'ads.csv');
  writeFileSync(path, toCsv([header, ...rows]));
  return path;
}

async function measure(
  name: BrowserName,
  network: LocalNetwork,
  scratch: string,
): Promise<Figures> {
  const files = await readTree(builtExtension(name));
  const folder = join(scratch, name);
  cpSync(builtExtension(name), folder, { recursive: true });
  writeFileSync(join(folder, 'empty.html'), '<!doctype html><meta charset="utf-8">Empty');
  const install = await installExtension(name, folder);
  try {
    install.browser.proxy.sites.set(SERVER, forwardTo(network.url));
    const welcome = await install.options('welcome');
    await welcome.click('[value=food]');
    await welcome.click('#yes');
    await welcome.gone('#yes');
    await until('the first ads', async () => (await install.ask('fetchNow'))?.state !== 'failed');
    await install.ask('sendNow');
    await install.clearTabs();
    return {
      package_kb: [...files.values()].reduce((sum, { length }) => sum + length, 0) / 1000,
      zip_kb: zip(files).length / 1000,
      first_day_kb: takeBytes(install) / 1000,
      ...(await measurePaints(install)),
      ...(await measureDays(install, network)),
    };
  } finally {
    await install.browser.stop();
  }
}

/** Medians. The two pages take turns, while the background makes one pad after another. */
async function measurePaints(install: Install): Promise<Figures> {
  const proving = install.control.evaluate(async (padKey) => {
    const database = await new Promise<IDBDatabase>((resolve) => {
      indexedDB.open('blindtab').onsuccess = ({ target }) =>
        resolve((target as IDBOpenDBRequest).result);
    });
    while (document.title !== 'stop') {
      database.transaction('client', 'readwrite').objectStore('client').delete(padKey);
      await chrome.runtime.sendMessage({ name: 'sync', args: [{ learnPast: false }] });
    }
  }, PAD.key);

  const times = { 'empty.html': [] as number[], 'newtab.html': [] as number[] };
  for (let round = 0; round < PAINTS; round++) {
    for (const [url, list] of Object.entries(times)) {
      const [tab] = (await install.browser.opened(1, () =>
        install.control.evaluate((url) => chrome.tabs.create({ url }), url),
      )) as [Tab];
      const paint = (): number | undefined =>
        performance.getEntriesByName('first-contentful-paint')[0]?.startTime;
      list.push(await until('a paint', () => tab.evaluate(paint)));
      await tab.close();
    }
  }
  await install.control.evaluate(() => {
    document.title = 'stop';
  });
  await proving;
  const [empty, page] = [median(times['empty.html']), median(times['newtab.html'])];
  return { paint_ms: page, empty_paint_ms: empty, paint_over_empty_ms: page - empty };
}

/** The whole browser's CPU time counts, so this is an upper bound on the extension's. */
async function measureDays(install: Install, network: LocalNetwork): Promise<Figures> {
  const pass = async (days: number): Promise<void> => {
    for (let passed = 0; passed < days * DAY_MS; passed += STEP_MS) {
      network.setTime(network.now() + STEP_MS);
      await install.ask('sync', { learnPast: false });
    }
  };
  // Each later day then has one fetch and one ballot, wherever in it they fall.
  network.setTime(network.now() - (network.now() % DAY_MS) + DAY_MS - 1);
  await install.ask('sync', { learnPast: false });
  takeBytes(install);
  const before = cpuSeconds(install.browser.processGroup());
  await pass(DAYS);
  const after = cpuSeconds(install.browser.processGroup());
  const count = (route: string): number =>
    install.requests().filter(({ url }) => url.pathname === route).length / DAYS;
  const sent = install.requests().reduce((sum, { body }) => sum + body.length, 0);
  return {
    ballots_a_day: count(ROUTES.ballots),
    fetches_a_day: count(ROUTES.creatives),
    day_sent_kb: sent / DAYS / 1000,
    day_received_kb: (takeBytes(install) - sent) / DAYS / 1000,
    day_cpu_s: before === null || after === null ? null : (after - before) / DAYS,
  };
}

/** The bodies of the requests and replies since the last call, less the demo's own clock. */
function takeBytes(install: Install): number {
  const bytes = install
    .requests()
    .filter(({ url }) => url.pathname !== ROUTES.demo)
    .reduce((sum, { body, reply }) => sum + body.length + (reply?.body.length ?? 0), 0);
  install.browser.proxy.requests.length = 0;
  return bytes;
}

/** Of a process group, with its ended children. Null on a system without /proc. */
function cpuSeconds(group: number): number | null {
  if (process.platform !== 'linux') return null;
  let ticks = 0;
  for (const pid of readdirSync('/proc').filter((entry) => /^\d+$/.test(entry))) {
    try {
      const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
      const fields = stat
        .slice(stat.lastIndexOf(')') + 2)
        .split(' ')
        .map(Number);
      if (fields[2] === group) ticks += fields.slice(11, 15).reduce((sum, part) => sum + part);
    } catch {
      // It ended between the listing and the read.
    }
  }
  return ticks / TICKS_PER_SECOND;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}
