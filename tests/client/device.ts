// One simulated person: all three parts of the client over one storage, on the mock's clock.
import * as core from '#core/node.js';
import { createBackground, createBrowsing, createTab, memoryStorage } from '../../client/index.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { MockNetwork } from './mock-network.ts';

export const NO_PACE = { perHour: 1000, gapMs: 0 };

export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return (state - 1) / 0x7ffffffe;
  };
}

/** Copies values as IndexedDB does, so every read is checked against its schema. */
export function copyingStorage(inner = memoryStorage()) {
  const copying = (access) => ({
    ...access,
    get: async (key) => structuredClone(await access.get(key)),
    put: (key, value) => access.put(key, structuredClone(value)),
  });
  return {
    read: (body) => inner.read((reader) => body(copying(reader))),
    write: (body) => inner.write((writer) => body(copying(writer))),
  };
}

export function deviceOn(network, overrides = {}) {
  const options = {
    storage: copyingStorage(),
    now: () => network.time,
    random: seeded(123456789),
    build: 'learned',
    languages: ['en-GB'],
    core,
    fetch: network.fetch,
    pins: network.pins,
    ...overrides,
  };
  const tab = createTab(options);
  const background = createBackground(options);
  return {
    network,
    options,
    tab,
    background,
    browsing: createBrowsing(options),
    keys: () => options.storage.read((reader) => reader.keys('')),
    get: (key) => options.storage.read((reader) => reader.get(key)),
    put: (key, value) => options.storage.write(async (writer) => writer.put(key, value)),

    /** Keeps the browser open, waking the background when it asks. */
    async runFor(days) {
      const end = network.time + days * DAY_MS;
      for (let wakes = 0; network.time < end; wakes++) {
        if (wakes > 100 * (days + 1)) throw new Error('the background never rests');
        network.time = Math.min((await background.tick()).nextAt ?? end, end);
      }
    },

    /** Opens a tab and looks at it. */
    async look() {
      const card = await tab.place();
      if (card) await tab.view(card.placement);
      return card;
    },
  };
}

/** A device that has said Yes and holds its first creatives. */
export async function readyDevice(networkOptions = {}, overrides = {}) {
  const device = deviceOn(await MockNetwork.start(networkOptions), overrides);
  await device.tab.setConsent('yes');
  const outcome = await device.background.fetchNow();
  if (outcome.state === 'failed') throw new Error(outcome.fault.message);
  return device;
}
