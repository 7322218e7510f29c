// Playwright cannot drive a stock Firefox, nor load an extension in its own. WebDriver BiDi can.
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import WebSocket from 'ws';
import { browserPath } from '../../../scripts/lib/browsers.mjs';
import { type Driver, type LaunchOptions, type RawTab, startProcess } from './driver.ts';

/** Firefox would draw this at random. No request may carry it. */
export const INSTALL_UUID = '5b1d7ab0-7e57-4c0d-9e2e-00000000f1fe';

const KEYS = { Enter: '\uE007', Tab: '\uE004', Escape: '\uE00C' };

// biome-ignore lint/suspicious/noExplicitAny: each BiDi command has a result of its own shape
type Send = (method: string, params: object) => Promise<any>;

function preferences({ extension, proxyPort }: LaunchOptions) {
  const manifest = extension && JSON.parse(readFileSync(join(extension, 'manifest.json'), 'utf8'));
  const id = manifest?.browser_specific_settings.gecko.id;
  return {
    'extensions.webextensions.uuids': JSON.stringify(id ? { [id]: INSTALL_UUID } : {}),
    'extensions.webextOptionalPermissionPrompts': false,
    // A temporary add-on is removed at each start. These keep its data, as an installed one's is.
    'extensions.webextensions.keepStorageOnUninstall': true,
    'extensions.webextensions.keepUuidOnUninstall': true,
    'network.proxy.type': 1,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': proxyPort,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': proxyPort,
    'network.proxy.allow_hijacking_localhost': true,
    'network.proxy.testing_localhost_is_secure_when_hijacked': true,
    'network.proxy.failover_direct': false,
    'network.proxy.allow_bypass': false,
    'network.dns.disabled': true,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'services.settings.server': 'data:,#remote-settings-dummy/v1',
    'app.update.disabledForTesting': true,
    'app.normandy.enabled': false,
    'extensions.update.enabled': false,
    'toolkit.telemetry.enabled': false,
    'datareporting.policy.dataSubmissionEnabled': false,
    'dom.security.https_first': false,
    'dom.push.connection.enabled': false,
    'dom.ipc.processPrelaunch.enabled': false,
    'browser.newtab.preload': false,
    // Work that no test looks at, on a machine that draws in software.
    'ui.prefersReducedMotion': 1,
    'layout.frame_rate': 30,
    'browser.pagethumbnails.capturing_disabled': true,
    'browser.sessionstore.interval': 3_600_000,
    'browser.translations.enable': false,
    'browser.ml.enable': false,
    'reader.parse-on-load.enabled': false,
    'dom.ipc.keepProcessesAlive.web': 1,
    'browser.sessionstore.resume_from_crash': false,
    'toolkit.startup.max_resumed_crashes': -1,
  };
}

export async function launchFirefox(options: LaunchOptions): Promise<Driver> {
  const { profile, extension } = options;
  mkdirSync(profile, { recursive: true });
  const lines = Object.entries(preferences(options)).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const flags = ['--headless', '--no-remote', '--remote-allow-system-access'];
  const { address, kill, processGroup } = await startProcess(
    browserPath('firefox'),
    [...flags, '--profile', profile, '--remote-debugging-port', '0'],
    { MOZ_REMOTE_SETTINGS_DEVTOOLS: '1', MOZ_HEADLESS_WIDTH: '1400', MOZ_HEADLESS_HEIGHT: '900' },
  );
  const send = await connect(`${address}/session`);
  await send('session.new', { capabilities: {} });
  if (extension) {
    await send('webExtension.install', { extensionData: { type: 'path', path: extension } });
  }

  const known = new Map<string, RawTab>();
  const tabOf = (context: string) => {
    const tab = known.get(context) ?? rawTab(send, context);
    known.set(context, tab);
    return tab;
  };
  const list = async (scope = {}): Promise<RawTab[]> => {
    const { contexts } = await send('browsingContext.getTree', { maxDepth: 0, ...scope });
    return contexts.map(({ context }: { context: string }) => tabOf(context));
  };
  return {
    extensionOrigin: `moz-extension://${INSTALL_UUID}`,
    openBlank: async () => tabOf((await send('browsingContext.create', { type: 'tab' })).context),
    tabs: () => list(),
    async openPrivate() {
      const before = await list();
      const [browserWindow] = await list({ 'moz:scope': 'chrome' });
      await browserWindow?.run(`new Promise((resolve) => {
        const opened = OpenBrowserWindow({ private: true });
        Services.obs.addObserver(function ready(subject, topic) {
          if (subject !== opened) return;
          Services.obs.removeObserver(ready, topic);
          opened.BrowserCommands.openTab();
          opened.gBrowser.removeTab(opened.gBrowser.tabs[0]);
          resolve('');
        }, 'browser-delayed-startup-finished');
      })`);
      const tab = (await list()).findLast((candidate) => !before.includes(candidate));
      if (!tab) throw new Error('Firefox opened no private window');
      return tab;
    },
    processGroup,
    kill,
  };
}

async function connect(url: string): Promise<Send> {
  const socket = new WebSocket(url);
  await once(socket, 'open');
  const pending = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  socket.on('message', (data) => {
    const { id, type, result, error, message } = JSON.parse(String(data));
    if (type === 'error') pending.get(id)?.reject(new Error(`${error}: ${message}`));
    else pending.get(id)?.resolve(result);
    pending.delete(id);
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', () => {
    for (const { reject } of pending.values()) reject(new Error('Firefox has closed'));
  });
  let id = 0;
  return (method, params) =>
    new Promise((resolve, reject) => {
      pending.set(++id, { resolve, reject });
      socket.send(JSON.stringify({ id, method, params }), (error) => error && reject(error));
    });
}

function rawTab(send: Send, context: string): RawTab {
  const command = (method: string, params = {}) => send(method, { context, ...params });
  const evaluate = async (expression: string) => {
    const reply = await send('script.evaluate', {
      expression,
      target: { context },
      awaitPromise: true,
    });
    if (reply.type === 'exception') throw new Error(reply.exceptionDetails.text);
    return reply.result;
  };
  const perform = (type: string, actions: object[]) =>
    command('input.performActions', { actions: [{ type, id: type, actions }] });
  const strokes = (keys: string[]) =>
    perform(
      'key',
      keys.flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value }))),
    );
  return {
    run: async (expression) => (await evaluate(expression)).value,
    navigate: (url) => command('browsingContext.navigate', { url, wait: 'complete' }),
    click(x, y, name, count) {
      const button = name === 'left' ? 0 : 1;
      const once = ['pointerDown', 'pointerUp'].map((type) => ({ type, button }));
      const move = { type: 'pointerMove', x: Math.round(x), y: Math.round(y) };
      return perform('pointer', [move, ...Array(count).fill(once).flat()]);
    },
    type: (text) => strokes([...text]),
    press: (key) => strokes([KEYS[key]]),
    async chooseFile(selector, path) {
      const { sharedId } = await evaluate(`document.querySelector(${JSON.stringify(selector)})`);
      await command('input.setFiles', { element: { sharedId }, files: [path] });
    },
    resize: (width, height, devicePixelRatio) =>
      command('browsingContext.setViewport', { viewport: { width, height }, devicePixelRatio }),
    screenshot: async () =>
      Buffer.from((await command('browsingContext.captureScreenshot')).data, 'base64'),
    bringToFront: () => command('browsingContext.activate'),
    close: () => command('browsingContext.close'),
  };
}
