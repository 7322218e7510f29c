// Cars for the live check: each has a real token, and has not been heard before.
import { randomBytes } from 'node:crypto';
import { toBase64 } from '../../protocol/bytes.ts';
import { MAX_BATCH } from '../../protocol/toll/core.ts';
import type { Sighting } from '../../protocol/toll/gantry.ts';
import { coreKey, type TollKey } from '../../protocol/toll/keys.ts';
import type { ConfigInput } from '../../server/config.ts';
import { core } from '../../server/modules/toll/core.ts';
import { addGantry } from '../../server/modules/toll/gantries.ts';
import { rotateKeys } from '../../server/modules/toll/keys.ts';
import { createSigner } from '../../server/modules/toll/signer.ts';
import type { Toll } from '../../server/modules/toll/toll.ts';
import type { GantryRow } from '../../server/store/toll/gantries.ts';

export const SETTINGS: Partial<ConfigInput> = {
  ads: { enabled: false },
  toll: { enabled: true, scheme: 'basic', suite: 'voprf' },
};

const position = { lat: 40.7061, lon: -73.9969 };

export interface Road {
  gantries: { row: GantryRow; secret: Uint8Array }[];
  /** This many new cars at this time, and the first of them again in the next slot. */
  cars(count: number, time: number): Promise<{ fresh: Sighting[]; reused: Sighting }>;
}

/** Makes the month's key and the gantries. */
export async function openRoad(toll: Toll, gantryCount: number): Promise<Road> {
  const directory = await rotateKeys(toll, core.newSigningKey(), 1);
  const [listed] = [...directory.keys.values()] as [TollKey];
  const key = coreKey(listed.terms);
  const signer = createSigner(core, key, await toll.secret(listed));
  const gantries: Road['gantries'] = [];
  while (gantries.length < gantryCount) {
    const plan = { name: `plaza-${gantries.length}`, position, priceClass: key.priceClass };
    const secret = core.newSigningKey();
    gantries.push({ row: await addGantry(toll, plan, core.signingPublicKey(secret)), secret });
  }

  async function cars(count: number, time: number): ReturnType<Road['cars']> {
    const holder = { seed: randomBytes(32), account: 'A' };
    const proofs: Uint8Array[] = [];
    while (proofs.length < count) {
      const range = [
        key,
        holder,
        proofs.length,
        Math.min(MAX_BATCH, count - proofs.length),
      ] as const;
      const { reply } = await signer.sign(holder.account, core.requestTokens(...range));
      proofs.push(...core.finishTokens(...range, reply));
    }
    const sighting = (index: number, at: number): Sighting => {
      const frame = core.makeFrame(key, holder, index, proofs[index] as Uint8Array, at, position);
      return { time: at, lane: 0, frames: [toBase64(frame)] };
    };
    return {
      fresh: proofs.map((_, index) => sighting(index, time)),
      reused: sighting(0, time + 60),
    };
  }

  return { gantries, cars };
}

export function quantile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}
