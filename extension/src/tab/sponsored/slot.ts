// A tab gets one placement in its life. It is kept with the tab, so Back and reload show it again.
import type { Card, Consent } from '../../../../client/index.ts';
import { type Device, openDevice } from '../../platform/device.ts';
import { findHoldup, type Holdup } from '../../ui/ad-state.ts';

const PLACEMENT_KEY = 'placement';

export interface Slot {
  device: Device;
  consent: Consent;
  card: Card | null;
  holdup: Holdup | null;
}

/** Returns a function that reads the store again, and passes on what the corner should show. */
export function watchSlot(show: (slot: Slot) => void): () => void {
  // A tab that had no ad when it could have had one stays that way: no card pops up later.
  let mayPlace = true;

  async function read(): Promise<Slot> {
    const device = await openDevice();
    const { consent } = await device.tab.status();
    if (consent !== 'yes') {
      sessionStorage.removeItem(PLACEMENT_KEY);
      mayPlace = true;
      return { device, consent, card: null, holdup: null };
    }
    const placement = sessionStorage.getItem(PLACEMENT_KEY);
    if (placement) {
      return { device, consent, card: await device.tab.resume(placement), holdup: null };
    }
    if (!mayPlace) return { device, consent, card: null, holdup: null };

    let card = await device.tab.place();
    const holdup = card ? null : await findHoldup(device);
    // The first ads may have arrived between those two reads.
    if (!card && !holdup) card = await device.tab.place();
    if (card) sessionStorage.setItem(PLACEMENT_KEY, card.placement);
    mayPlace = holdup !== null;
    // Outside a demo, a network's outage is no reason to trouble every new tab.
    const quiet = holdup?.kind === 'stuck' && device.build.pins !== null;
    return { device, consent, card, holdup: quiet ? null : holdup };
  }

  let last = Promise.resolve();
  return () => {
    last = last.then(read).then(show, reportError);
  };
}
