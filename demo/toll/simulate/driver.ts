// One car of a simulation. An honest one runs the wallet; a cheat signs frames from its storage.
import { memoryShelf } from '../../../apps/shared/saved.ts';
import { openPurse } from '../../../apps/toll/purse.ts';
import { readTokens } from '../../../apps/toll/wallet-state.ts';
import { toBase64 } from '../../../protocol/bytes.ts';
import { type HeldToken, MAX_BATCH } from '../../../protocol/toll/core.ts';
import type { PassageInput } from '../../../protocol/toll/gantry.ts';
import { coreKey, type TollKey } from '../../../protocol/toll/keys.ts';
import { core } from '../../../server/modules/toll/core.ts';
import { SLOTS_A_DAY } from '../../../server/modules/toll/settings.ts';
import type { Toll } from '../../../server/modules/toll/toll.ts';
import { worldOf } from '../world.ts';
import type { Trip } from './odds.ts';

/** Every trip starts as a month of 31 days does. */
export const START = Date.UTC(2030, 0) / 1000;
export const ROAD = { lat: 40.7061, lon: -73.9969 };

export interface Driver {
  account: string;
  /** What a gantry sees and hears in this slot of the trip. Slots must rise. */
  passage(slot: number): Promise<PassageInput>;
}

/** A size of pack that the scheme allows, and that leaves few tokens over. */
export function packFor({ scheme, slots }: Trip): number {
  if (scheme !== 'timed') return Math.ceil(slots / Math.ceil(slots / MAX_BATCH));
  let pack = Math.min(Math.ceil(slots / 3), SLOTS_A_DAY);
  while (SLOTS_A_DAY % pack !== 0) pack++;
  return pack;
}

/** Registered, with a token for every slot of the trip. */
export async function newDriver(
  toll: Toll,
  server: string,
  plate: string,
  trip: Trip,
): Promise<Driver> {
  const { scheme, cheat, slots } = trip;
  const shelf = memoryShelf();
  const car = await worldOf(toll, server).car(plate, { shelf });
  await car.buy({ packs: Math.ceil(slots / packFor(trip)) });

  const purse = openPurse({ core, shelf, fetch, now: toll.context.now, server });
  const wallet = await purse.state.read();
  const [{ kid, terms }] = [...(await toll.directory()).keys.values()] as [TollKey];
  const packs = (wallet.holdings[kid]?.packs ?? []).map((first) => readTokens(shelf, kid, first));
  const [tokens, holder] = [(await Promise.all(packs)).flat(), purse.holder(wallet)];

  async function frameIn(slot: number, time: number): Promise<Uint8Array | null> {
    if (cheat === 'silent') return null;
    if (cheat === 'none') return car.frame(time, ROAD);
    const { index, proof } = tokens[cheat === 'reuse' ? 0 : slot - (slot % 2)] as HeldToken;
    // The core signs for a `timed` slot only with that slot's key, so the cheat lends it the proof.
    const signer = scheme === 'timed' ? time / core.slotSeconds(scheme) : index;
    return core.makeFrame(coreKey(terms), holder, signer, proof, time, ROAD);
  }

  return {
    account: car.account,
    async passage(slot) {
      const time = START + slot * core.slotSeconds(scheme);
      const frame = await frameIn(slot, time);
      return { time, plate, frames: frame ? [toBase64(frame)] : [] };
    },
  };
}
