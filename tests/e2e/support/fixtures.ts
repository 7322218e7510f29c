// One real network and one browser for all of a project's tests. Each test starts from an erased
// extension, on a new day of the network's clock, which stands still unless the test moves it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { type LocalNetwork, startNetwork } from '../../../demo/network.ts';
import { COUNTERS } from '../../../protocol/manifest.ts';
import { DAY_MS, dayOf, HOUR_MS } from '../../../protocol/time.ts';
import { SHOP, writeCatalog } from './catalog.ts';
import type { BrowserName } from './driver.ts';
import { demoExtension, type Install, installExtension, SERVER } from './install.ts';
import { forwardTo, htmlPage } from './proxy.ts';
import type { Tab } from './tab.ts';

export { expect, SERVER };

/** Longer than the least time between two ads, and than a quarter of the hourly limit. */
export const BETWEEN_ADS_MS = HOUR_MS / 3;

export type Person = Awaited<ReturnType<typeof newPerson>>;

interface Shared {
  browserKind: BrowserName;
  scratch: string;
  network: LocalNetwork;
  install: Install;
}

export const test = base.extend<{ person: Person }, Shared>({
  browserKind: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this
    ({}, use, { project }) => use(project.name as BrowserName),
    { scope: 'worker' },
  ],
  scratch: [
    async ({ browserKind }, use) => {
      const dir = mkdtempSync(join(tmpdir(), `blindtab-e2e-${browserKind}-`));
      await use(dir);
      rmSync(dir, { recursive: true, force: true });
    },
    { scope: 'worker' },
  ],
  network: [
    async ({ scratch }, use) => {
      const network = await startNetwork({
        campaigns: await writeCatalog(scratch),
        config: { delivery: { creativeBytes: 2048 }, jobs: { intervalMs: 60_000 } },
      });
      await use(network);
      await network.stop();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  install: [
    async ({ browserKind, scratch }, use) => {
      const install = await installExtension(browserKind, demoExtension(browserKind, scratch));
      await use(install);
      await install.browser.stop();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  person: async ({ install, network }, use) => use(await newPerson(install, network)),
});

async function newPerson(install: Install, network: LocalNetwork) {
  const { proxy } = install.browser;
  await install.clearTabs();
  await install.ask('erase');
  await install.control.evaluate(async () => {
    localStorage.clear();
    await chrome.history?.deleteAll();
  });
  proxy.requests.length = 0;
  proxy.sites.clear();
  proxy.sites.set(SERVER, forwardTo(network.url));
  proxy.sites.set(SHOP, () => htmlPage('<title>Shop</title><h1>The shop</h1>'));
  const tomorrow = () => (dayOf(network.now()) + 1) * DAY_MS + HOUR_MS - network.now();

  const person = {
    /** Moves the clock without waking the background, so nothing is fetched or sent. */
    async skip(ms: number) {
      network.setTime(network.now() + ms);
      await install.setClock(network.now());
    },

    /** Moves the clock, and has the background do what has become due. */
    async wait(ms: number) {
      await person.skip(ms);
      await network.settle();
      await install.ask('sync', { learnPast: false });
    },

    async nextDay() {
      await person.skip(tomorrow());
      await network.settle();
    },

    /** Says yes on the first-run page, and returns that page. */
    async consent(topics: string[], { history = false } = {}) {
      const page = await install.options('welcome');
      for (const topic of topics) await page.click(`input[value="${topic}"]`);
      if (history) {
        await page.click('[name=history]');
        await expect.poll(() => page.evaluate(() => 'history' in chrome)).toBe(true);
      }
      await page.click('#yes');
      await page.gone('#yes');
      return page;
    },

    /** Says yes, and fetches the first ads at once. */
    async start(topics: string[], options?: { history: boolean }) {
      const page = await person.consent(topics, options);
      expect(await install.ask('fetchNow')).toEqual({ state: 'done' });
      await page.text('#answered-yes');
      await page.close();
      await install.idle();
    },

    /** A new tab whose ad has been counted as viewed. */
    async view() {
      const before = (await install.queue()).length;
      const tab = await install.newTab();
      await tab.text('.card');
      await expect.poll(async () => (await install.queue()).length).toBe(before + 1);
      return tab;
    },

    /** The headline on a new tab, if it has an ad. The tab stays behind, so nothing is counted. */
    async peek() {
      const tab = await install.newTab({ active: false });
      const headline = await headlineOf(tab);
      await tab.close();
      return headline;
    },

    /** What the decrypted report has gained since the test began: by ad, counters that are not 0. */
    async report() {
      await network.settle();
      const gained = (await network.totals()).flatMap((row) => {
        const before = baseline.find(({ key }) => key === row.key);
        const counts = COUNTERS.map((name) => [name, row[name] - (before?.[name] ?? 0)]);
        const changed = counts.filter(([, count]) => count !== 0);
        return changed.length > 0 ? [[row.key, Object.fromEntries(changed)]] : [];
      });
      return Object.fromEntries(gained);
    },
  };
  network.setTime(network.now() + tomorrow());
  await network.settle();
  const baseline = await network.totals();
  return person;
}

export async function headlineOf(tab: Tab) {
  const [headline = null] = await tab.texts('.card > a h2');
  return headline;
}
