import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { type ConnectOverCDPTransport, chromium, type Page } from '@playwright/test';
import WebSocket from 'ws';
import { browserPath } from '../../../scripts/lib/browsers.mjs';
import { type Driver, type LaunchOptions, type RawTab, startProcess } from './driver.ts';

const FEATURES_OFF = [
  ...['NetworkTimeServiceQuerying', 'OptimizationHints', 'HttpsUpgrades', 'MediaRouter'],
  // The browser's own furniture, which costs more processor time than the extension does.
  ...['InitialWebUI', 'WebUIReloadButton', 'WebUIOmniboxPopup', 'WebUIOmniboxAimPopup'],
  ...['PreloadTopChromeWebUI', 'TabHoverCardImages', 'SpareRendererForSitePerProcess'],
];

const FLAGS = [
  '--headless',
  '--no-sandbox',
  '--no-first-run',
  '--disable-gpu',
  '--disable-dev-shm-usage',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-breakpad',
  `--disable-features=${FEATURES_OFF}`,
  '--force-prefers-reduced-motion',
  '--hide-crash-restore-bubble',
  '--password-store=basic',
  '--use-mock-keychain',
  '--lang=en-US',
  '--window-size=1400,900',
  '--remote-debugging-port=0',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export async function launchChromium(options: LaunchOptions): Promise<Driver> {
  const extension = options.extension && realpathSync(options.extension);
  const { address, kill, processGroup } = await startProcess(browserPath('chromium'), [
    ...FLAGS,
    `--user-data-dir=${options.profile}`,
    `--proxy-server=http://127.0.0.1:${options.proxyPort}`,
    ...(extension
      ? [`--disable-extensions-except=${extension}`, `--load-extension=${extension}`]
      : []),
    'about:blank',
  ]);
  const transport = await withRealFocus(address);
  const browser = await chromium.connectOverCDP(transport, { noDefaults: true, timeout: 0 });
  const [context] = browser.contexts();
  if (!context) throw new Error('Chromium has no profile open');

  const known = new WeakMap<Page, RawTab>();
  const tabOf = (page: Page) => {
    const tab = known.get(page) ?? rawTab(page);
    known.set(page, tab);
    return tab;
  };
  return {
    extensionOrigin: `chrome-extension://${unpackedId(extension ?? '')}`,
    openBlank: async () => tabOf(await context.newPage()),
    tabs: async () => context.pages().map(tabOf),
    async openPrivate() {
      const page = await (await browser.newContext()).newPage();
      await page.goto('chrome://newtab/');
      return { ...rawTab(page), close: () => page.context().close() };
    },
    processGroup,
    kill,
  };
}

/** Playwright makes every tab believe that it is in front. This connection takes that order out. */
async function withRealFocus(address: string): Promise<ConnectOverCDPTransport> {
  const socket = new WebSocket(address, { maxPayload: 2 ** 28 });
  await once(socket, 'open');
  const transport: ConnectOverCDPTransport = {
    send(message: { method?: string }) {
      const fakesFocus = message.method === 'Emulation.setFocusEmulationEnabled';
      socket.send(
        JSON.stringify(fakesFocus ? { ...message, params: { enabled: false } } : message),
      );
    },
    close: () => socket.close(),
  };
  socket.on('message', (data) => transport.onmessage?.(JSON.parse(String(data))));
  socket.on('error', () => socket.terminate());
  socket.on('close', () => transport.onclose?.());
  return transport;
}

/** Chromium names an unpacked extension by the hash of its path, in the letters a to p. */
function unpackedId(path: string) {
  const digits = createHash('sha256').update(path).digest('hex').slice(0, 32);
  return digits.replace(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 16)));
}

function rawTab(page: Page): RawTab {
  let session: ReturnType<ReturnType<Page['context']>['newCDPSession']> | undefined;
  const devtools = () => {
    session ??= page.context().newCDPSession(page);
    return session;
  };
  return {
    run: (expression) => page.evaluate<string>(expression),
    navigate: async (url) => void (await page.goto(url)),
    click: (x, y, button, clickCount) => page.mouse.click(x, y, { button, clickCount }),
    type: (text) => page.keyboard.type(text),
    press: (key) => page.keyboard.press(key),
    chooseFile: (selector, path) => page.setInputFiles(selector, path),
    async resize(width, height, deviceScaleFactor) {
      const metrics = { width, height, deviceScaleFactor, mobile: false };
      await (await devtools()).send('Emulation.setDeviceMetricsOverride', metrics);
    },
    async screenshot() {
      const { data } = await (await devtools()).send('Page.captureScreenshot');
      return Buffer.from(data, 'base64');
    },
    bringToFront: () => page.bringToFront(),
    close: () => page.close(),
  };
}
