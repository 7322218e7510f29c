// This install: its build, its clock and the half of the client that makes no request.
import browser from 'webextension-polyfill';
import type { Backup, Platform, Tab } from '../../../client/index.ts';
import { createTab } from '../../../client/tab/index.ts';
import type { ExtensionBuild } from '../../../protocol/extension.ts';
import type { DemoNetwork } from '../../../protocol/network.ts';
import { type ClockSetting, readClock } from '../../../protocol/time.ts';
import { browserPlatform } from './environment.ts';

export const DEMO_KEY = 'demo';
const BACKUP_KEY = 'settings';

/** What the demo build last learned from the demo. */
export interface DemoLink {
  network: DemoNetwork | null;
  reachable: boolean;
}

export interface Device {
  build: ExtensionBuild;
  /** Null in an operator's build, and until a demo build has looked for the demo. */
  demo: DemoLink | null;
  /** Null on the real clock. */
  clock: ClockSetting | null;
  platform: Platform;
  tab: Tab;
}

const backup: Backup = {
  load: async () => (await browser.storage.local.get(BACKUP_KEY))[BACKUP_KEY],
  save: (value) =>
    value === null
      ? browser.storage.local.remove(BACKUP_KEY)
      : browser.storage.local.set({ [BACKUP_KEY]: value }),
};

let packaged: Promise<ExtensionBuild> | undefined;

/** Cheap. Open it for each task, since a demo's clock may have been set anew. */
export async function openDevice(): Promise<Device> {
  packaged ??= fetch('/network.json').then((response) => response.json());
  const build = await packaged;
  const stored = build.pins ? {} : await browser.storage.local.get(DEMO_KEY);
  const demo = (stored[DEMO_KEY] as DemoLink | undefined) ?? null;
  const clock = demo?.network?.clock ?? null;
  const now = (): number => (clock ? readClock(clock, Date.now()) : Date.now());
  const platform = { ...browserPlatform(build.targeting, now), backup };
  return { build, demo, clock, platform, tab: createTab(platform) };
}
