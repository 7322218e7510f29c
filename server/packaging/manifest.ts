// The extension's manifest.json, for each browser.
import type { ExtensionBuild } from '../../protocol/extension.ts';

export const BROWSERS = ['chrome', 'firefox'] as const;
export type BrowserName = (typeof BROWSERS)[number];

export const ICON_SIZES = [16, 32, 48, 128];

export interface Release {
  build: ExtensionBuild;
  /** Such as `1.2.0`. A store takes an update only if it is higher. */
  version: string;
  /** Firefox's name for the add-on, which must stay the same across updates. */
  geckoId: string;
}

export function iconPath(size: number): string {
  return `icons/${size}.png`;
}

export function extensionManifest(browser: BrowserName, release: Release): object {
  const { name, server, targeting } = release.build;
  const { protocol, hostname, origin } = new URL(server);
  const learned = targeting === 'learned';
  const shared = {
    manifest_version: 3,
    name,
    version: release.version,
    description:
      'A calm new tab with a clock, search and your links. One optional ad, chosen on your device and counted in secret.',
    icons: Object.fromEntries(ICON_SIZES.map((size) => [size, iconPath(size)])),
    chrome_url_overrides: { newtab: 'newtab.html' },
    options_ui: { page: 'options.html', open_in_tab: true },
    // The browser itself then keeps the extension out of private windows.
    incognito: 'not_allowed',
    permissions: ['alarms', 'scripting', 'search', 'storage', 'unlimitedStorage'],
    optional_permissions: learned ? ['history'] : [],
    // Firefox ignores a pattern that has a port.
    host_permissions: [`${protocol}//${hostname}/*`],
    optional_host_permissions: ['https://*/*'],
    content_security_policy: {
      extension_pages: [
        "default-src 'self'",
        "script-src 'self' 'wasm-unsafe-eval'",
        "object-src 'self'",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' blob: data:",
        `connect-src 'self' ${origin}`,
      ].join('; '),
    },
  };
  if (browser === 'chrome') {
    return {
      ...shared,
      minimum_chrome_version: '126',
      background: { service_worker: 'service-worker.js', type: 'module' },
    };
  }
  const collected = ['locationInfo', 'websiteActivity', 'technicalAndInteraction'];
  return {
    ...shared,
    // Unlike Chrome, Firefox opens a new window on its home page.
    chrome_settings_overrides: { homepage: 'newtab.html' },
    background: { scripts: ['event-page.js'], type: 'module' },
    browser_specific_settings: {
      gecko: {
        id: release.geckoId,
        strict_min_version: '140.0',
        data_collection_permissions: {
          required: ['none'],
          optional: learned ? [...collected, 'browsingActivity'] : collected,
        },
      },
    },
  };
}
