// A simulated device: the extension's own client, on the addon and a store in memory.
import * as core from '#core/node.js';
import {
  type Background,
  type BackgroundOptions,
  type Browsing,
  createBackground,
  createBrowsing,
  createTab,
  memoryStorage,
  type Outcome,
  type Tab,
  type TabOptions,
} from '../client/index.ts';
import { isErrorCode, Refusal } from '../protocol/errors.ts';
import type { Pins } from '../protocol/network.ts';
import type { Clock } from '../protocol/time.ts';

export interface Device {
  tab: Tab;
  browsing: Browsing;
  background: Background;
}

export type DeviceOptions = Partial<BackgroundOptions & TabOptions>;

/** A device whose owner has said yes. */
export async function simulateDevice(
  { pins, now }: { pins: Pins; now: Clock },
  options: DeviceOptions = {},
): Promise<Device> {
  const platform = {
    storage: memoryStorage(),
    now,
    random: Math.random,
    build: 'learned' as const,
    languages: ['en'],
    ...options,
  };
  const tab = createTab(platform);
  await tab.setConsent('yes');
  return {
    tab,
    browsing: createBrowsing(platform),
    background: createBackground({ core, fetch, pins, precompute: false, ...platform }),
  };
}

/** A real device tries again later. A simulation whose network refuses it has gone wrong. */
export function insist(outcome: Outcome): void {
  if (outcome.state !== 'failed') return;
  const { code, message } = outcome.fault;
  throw new Refusal(isErrorCode(code) ? code : 'internal', `a simulated device failed: ${message}`);
}
