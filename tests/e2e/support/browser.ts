// A browser with a profile of its own, behind a recording proxy.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchChromium } from './chromium.ts';
import type { BrowserName } from './driver.ts';
import { launchFirefox } from './firefox.ts';
import { startProxy } from './proxy.ts';
import { Tab, until } from './tab.ts';

/** It can reach only the origins in `proxy.sites`. `extension` is an unpacked one's folder. */
export async function startBrowser(name: BrowserName, extension?: string) {
  const profile = mkdtempSync(join(tmpdir(), `blindtab-${name}-`));
  const proxy = await startProxy();
  const launch = () =>
    ({ chromium: launchChromium, firefox: launchFirefox })[name]({
      profile,
      extension,
      proxyPort: proxy.port,
    });
  let driver = await launch();

  return {
    name,
    proxy,
    processGroup: () => driver.processGroup,
    extensionUrl: (path: string) => `${driver.extensionOrigin}/${path}`,
    tabs: async () => (await driver.tabs()).map((raw) => new Tab(raw)),
    openPrivate: async () => new Tab(await driver.openPrivate()),

    async open(url: string) {
      const tab = new Tab(await driver.openBlank());
      // An extension's pages are refused until the browser has loaded it.
      await until(url, () => tab.raw.navigate(url).then(() => true));
      return tab;
    },

    /** The tabs that `action` opens. */
    async opened(count: number, action: () => Promise<unknown>) {
      const before = await driver.tabs();
      await action();
      return until(`${count} new tabs`, async () => {
        const added = (await driver.tabs()).filter((tab) => !before.includes(tab));
        return added.length >= count ? added.map((raw) => new Tab(raw)) : null;
      });
    },

    /** Kills the browser, and starts it again on the same profile. */
    async restart(whileClosed = () => {}) {
      await driver.kill();
      whileClosed();
      driver = await launch();
    },

    async stop() {
      await driver.kill();
      await proxy.stop();
      rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
