// Simulated people for the demo. Each runs the real client: nothing reaches a total but a ballot.
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FileCache } from '../client/index.ts';
import { type Device, insist, simulateDevice } from './device.ts';
import type { LocalNetwork } from './network.ts';
import { forEachInPool } from './pool.ts';

const AT_ONCE = 4;
const MOST_TABS = 8;
/** Far above real rates, so that a small crowd fills every column of the report. */
const CLICK_CHANCE = 0.15;
const BUY_CHANCE = 0.4;

export interface Crowd {
  /** Everyone fetches today's ads, opens some tabs, and sends today's ballot. */
  liveADay(signal: AbortSignal, pauseMs?: number): Promise<void>;
}

/** Each person ticks three of `topics`. */
export async function gatherCrowd(
  network: LocalNetwork,
  size: number,
  topics: string[],
): Promise<Crowd> {
  const sharedFiles: FileCache = new Map();
  const people: Device[] = [];
  while (people.length < size) {
    // They open a day's tabs in one moment, which the usual pause between ads would not allow.
    const person = await simulateDevice(network, {
      sharedFiles,
      pace: { perHour: MOST_TABS, gapMs: 0 },
    });
    for (let ticked = 0; ticked < 3; ticked++) {
      await person.tab.setTopic(topics[randomInt(topics.length)] as string, 'ticked');
    }
    people.push(person);
  }

  return {
    async liveADay(signal, pauseMs = 0) {
      sharedFiles.clear();
      await forEachInPool(people, pauseMs > 0 ? 1 : AT_ONCE, async (person) => {
        await sleep(pauseMs, undefined, { signal });
        insist(await person.background.fetchNow());
        await browse(person);
        insist(await person.background.sendNow());
      });
    },
  };
}

async function browse({ tab, browsing }: Device): Promise<void> {
  for (let tabs = randomInt(2, MOST_TABS + 1); tabs > 0; tabs--) {
    const card = await tab.place();
    if (!card) return;
    await tab.view(card.placement);
    if (Math.random() >= CLICK_CHANCE) continue;
    await tab.click(card.placement);
    if (Math.random() < BUY_CHANCE) await browsing.visited([{ url: `${card.url}/thanks` }]);
  }
}
