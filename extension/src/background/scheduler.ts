// Runs the engine's tasks one at a time, and keeps one alarm set for whatever is due next.
import browser from 'webextension-polyfill';
import type { Background, Outcome } from '../../../client/index.ts';
import { DAY_MS } from '../../../protocol/time.ts';
import { announceChange } from '../platform/changes.ts';
import { type Device, openDevice } from '../platform/device.ts';
import { adPermissions } from '../platform/permissions.ts';
import { followDemo } from './demo.ts';
import type { Engine, Setup } from './engine.ts';

export const ALARM = 'tick';

/** If the browser stops the background in the middle of a task, the alarm comes back by itself. */
const RETRY_MINUTES = 5;
/** How often the demo build looks for a demo that has started, or started again. */
const DEMO_POLL_MS = 15_000;
/** Both browsers stop a background that has called no extension API for 30 s. */
const HEARTBEAT_MS = 20_000;

export interface Scheduler extends Pick<Background, 'checkBallot'> {
  tick(): Promise<void>;
  sendNow(): Promise<Outcome>;
  fetchNow(): Promise<Outcome>;
}

/** Runs once the task in hand has ended, and tells open pages afterwards. */
export async function exclusively<T>(work: () => Promise<T>): Promise<T> {
  const heartbeat = setInterval(() => void browser.runtime.getPlatformInfo(), HEARTBEAT_MS);
  try {
    return await navigator.locks.request('background', work);
  } finally {
    clearInterval(heartbeat);
    announceChange();
  }
}

export function createScheduler(engine: Engine): Scheduler {
  /** Null if there is no consent, or no network to talk to. */
  function withNetwork<T>(work: (setup: Setup) => Promise<T>): Promise<T | null> {
    return exclusively(async () => {
      let device = await openDevice();
      const { consent, ads } = await device.tab.status();
      if (consent !== 'yes' || ads === 'newer_store') {
        await browser.alarms.clear(ALARM);
        return null;
      }
      await setAlarm(Date.now() + RETRY_MINUTES * 60_000);
      // A worker cannot read the settings' backup, so this puts them back in a store that lost them.
      await device.tab.updateSettings({});
      if (!(await browser.permissions.contains(adPermissions()))) return null;
      if (!device.build.pins) device = await followDemo(device);

      const setup = setupOf(device);
      if (!setup) {
        await setAlarm(Date.now() + DEMO_POLL_MS);
        return null;
      }
      const result = await work(setup);
      const { nextAt } = await engine(setup, 'tick');
      if (nextAt !== null) await setAlarm(realTimeOf(nextAt, device));
      return result;
    });
  }

  async function runNow(task: 'sendNow' | 'fetchNow'): Promise<Outcome> {
    return (await withNetwork((setup) => engine(setup, task))) ?? { state: 'off' };
  }

  return {
    async tick() {
      await withNetwork(async () => undefined);
    },
    sendNow: () => runNow('sendNow'),
    fetchNow: () => runNow('fetchNow'),
    async checkBallot(sha256) {
      const inclusion = await withNetwork((setup) => engine(setup, 'checkBallot', sha256));
      if (!inclusion) throw new Error('The network is out of reach.');
      return inclusion;
    },
  };
}

function setupOf({ build, demo, clock }: Device): Setup | null {
  const pins = build.pins ?? (demo?.reachable ? demo.network?.pins : null);
  return pins ? { pins, targeting: build.targeting, clock } : null;
}

function realTimeOf(time: number, { clock, platform }: Device): number {
  if (!clock) return time;
  const wait = time - platform.now();
  if (wait <= 0) return Date.now();
  return Date.now() + (clock.speed > 0 ? Math.min(wait / clock.speed, DEMO_POLL_MS) : DAY_MS);
}

async function setAlarm(when: number): Promise<void> {
  // Firefox never fires an alarm whose time has passed.
  const soonest = Date.now() + 100;
  await browser.alarms.create(ALARM, {
    when: Math.ceil(Math.max(when, soonest)),
    periodInMinutes: RETRY_MINUTES,
  });
}
