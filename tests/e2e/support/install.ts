// The extension in a browser, and the ways in which a test works it.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Browser } from 'webextension-polyfill';
import { type AdEvent, QUEUE } from '../../../client/store/counting.ts';
import { DEMO_PORT } from '../../../protocol/network.ts';
import { startBrowser } from './browser.ts';
import type { BrowserName } from './driver.ts';
import { type Tab, until } from './tab.ts';

declare global {
  /** In an extension's page, in both browsers. */
  const chrome: Browser;
}

/** What a browser asks of its own maker, whatever its settings. The proxy refuses these too. */
const VENDOR = /(^|\.)(google|googleapis|gstatic|gvt1|mozilla|firefox)\.(com|net|org)$/;

/** Where the demo build looks. The proxy passes it on to the test's own network. */
export const SERVER = `http://127.0.0.1:${DEMO_PORT}`;

export const FOLDERS = { chromium: 'chrome', firefox: 'firefox' } as const;

export function builtExtension(name: BrowserName) {
  return fileURLToPath(new URL(`../../../dist/extension/${FOLDERS[name]}`, import.meta.url));
}

/** The demo build. Chromium's prompts cannot be answered, so its copy has every permission. */
export function demoExtension(name: BrowserName, scratch: string) {
  if (name === 'firefox') return builtExtension(name);
  const copy = join(scratch, 'extension');
  cpSync(builtExtension(name), copy, { recursive: true });
  const path = join(copy, 'manifest.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  manifest.permissions.push(...manifest.optional_permissions.splice(0));
  manifest.host_permissions.push(...manifest.optional_host_permissions.splice(0));
  writeFileSync(path, JSON.stringify(manifest));
  return copy;
}

export type Install = Awaited<ReturnType<typeof installExtension>>;

export async function installExtension(name: BrowserName, folder: string) {
  const browser = await startBrowser(name, folder);
  const optionsUrl = browser.extensionUrl('options.html');
  await until('the first-run page to open by itself', async () => {
    const urls = await Promise.all((await browser.tabs()).map((tab) => tab.url()));
    return urls.includes(optionsUrl);
  });
  const openControl = () => browser.open(browser.extensionUrl('privacy.html'));

  const install = {
    browser,
    /** A page with the extension's APIs and no script, through which tests reach them. */
    control: await openControl(),

    /** Every request that the proxy has recorded, but the browser's own. */
    requests: () => browser.proxy.requests.filter(({ url }) => !VENDOR.test(url.hostname)),

    /** Resolves once the page has decided what its corner shows. */
    async newTab({ active = true } = {}) {
      const [tab] = await install.newTabs(1, { active });
      return tab as Tab;
    },

    async newTabs(count: number, { active = true, windows = false } = {}) {
      const tabs = await browser.opened(count, () =>
        install.control.evaluate(
          async (count, active, windows) => {
            const { windowId } = (await chrome.tabs.getCurrent()) ?? {};
            const open = (_: unknown, index: number) =>
              windows
                ? chrome.windows.create({
                    url: 'newtab.html',
                    width: 800,
                    height: 760,
                    left: 40 * index,
                  })
                : chrome.tabs.create({ active, windowId });
            await Promise.all(Array.from({ length: count }, open));
          },
          count,
          active,
          windows,
        ),
      );
      for (const tab of tabs) await tab.text('.sponsored');
      return tabs;
    },

    async options(screen: 'welcome' | 'interests' | 'activity' | 'settings') {
      const tab = await browser.open(`${optionsUrl}#${screen}`);
      await tab.text(`#${screen}-screen h1`);
      return tab;
    },

    /** Sends the background a command, as the extension's pages do, and waits for its end. */
    async ask(command: string, ...args: unknown[]) {
      const reply = await install.control.evaluate(
        (name, args) => chrome.runtime.sendMessage({ name, args }),
        command,
        args,
      );
      const { value, error } = reply as { value?: { state: string }; error?: string };
      if (error) throw new Error(`${command}: ${error}`);
      return value;
    },

    /** Sets a demo build's clock, and stops it, without waking the background. */
    setClock: (time: number) =>
      install.control.evaluate(async (at) => {
        const { demo } = await chrome.storage.local.get('demo');
        const clock = { at, since: 0, speed: 0 };
        const known = (demo as { network?: object } | undefined)?.network;
        await chrome.storage.local.set({ demo: { reachable: true, network: { ...known, clock } } });
      }, time),

    /** Waits for the background to finish what it has begun. */
    idle: () =>
      install.control.evaluate(async () => {
        await navigator.locks.request('browsing', () => undefined);
        await navigator.locks.request('background', () => undefined);
      }),

    /** Every record in IndexedDB. Bytes are given as their count. */
    stored: () =>
      install.control.evaluate(async () => {
        const done = <T>(request: IDBRequest<T>) =>
          new Promise<T>((resolve, reject) => {
            request.onsuccess = () => resolve(request.result);
            request.onerror = () => reject(request.error);
          });
        const records: Record<string, unknown> = {};
        for (const { name = '' } of await indexedDB.databases()) {
          const database = await done(indexedDB.open(name));
          for (const storeName of database.objectStoreNames) {
            const store = database.transaction(storeName).objectStore(storeName);
            const [keys, values] = await Promise.all([
              done(store.getAllKeys()),
              done(store.getAll()),
            ]);
            for (const [index, key] of keys.entries()) records[String(key)] = values[index];
          }
          database.close();
        }
        const brief = (_: string, value: unknown) =>
          value instanceof Uint8Array ? value.length : value;
        return JSON.parse(JSON.stringify(records, brief)) as typeof records;
      }),

    /** The kinds of the events that wait for a ballot, oldest first. */
    async queue() {
      const events = (await install.stored())[QUEUE.key] as AdEvent[] | undefined;
      return (events ?? []).map(({ kind }) => kind);
    },

    /** Closes every tab but the control page. */
    async clearTabs() {
      await install.control.evaluate(async () => {
        const own = await chrome.tabs.getCurrent();
        const others = (await chrome.tabs.query({})).filter(({ id }) => id !== own?.id);
        await chrome.tabs.remove(others.flatMap(({ id }) => id ?? []));
      });
      await until('the tabs to close', async () => (await browser.tabs()).length === 1);
    },

    async restart(whileClosed?: () => void) {
      await browser.restart(whileClosed);
      install.control = await openControl();
    },
  };
  return install;
}
