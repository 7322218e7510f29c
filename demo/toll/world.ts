// Cars and gantries around an operator, in this process: for the demo, simulations and tests.
import { memoryShelf } from '../../apps/shared/saved.ts';
import {
  createGantry,
  type Gantry,
  type GantryDeps,
  type GantryIdentity,
} from '../../apps/toll/gantry.ts';
import type { WalletDeps } from '../../apps/toll/purse.ts';
import { createWallet, type Wallet } from '../../apps/toll/wallet.ts';
import { toHex } from '../../protocol/bytes.ts';
import { memoryGantryStore } from '../../protocol/toll/gantry-store.ts';
import { normalisePlate, type Position } from '../../protocol/toll/terms.ts';
import { credit, invite } from '../../server/modules/toll/accounts.ts';
import { core } from '../../server/modules/toll/core.ts';
import { addGantry } from '../../server/modules/toll/gantries.ts';
import type { Toll } from '../../server/modules/toll/toll.ts';

export interface Car extends Wallet {
  plate: string;
  account: string;
}

export interface World {
  /** Invited and registered, with `balance` millionths paid in. */
  car(plate: string, options?: Partial<WalletDeps> & { balance?: number }): Promise<Car>;
  /** Listed, and holding the keys. */
  gantry(
    name: string,
    position: Position,
    options?: Partial<GantryDeps> & { priceClass?: string },
  ): Promise<Gantry & { identity: GantryIdentity }>;
}

/** `server` is where `toll`'s routes are served. Everyone shares its clock. */
export function worldOf(toll: Toll, server: string): World {
  const shared = { core, fetch, now: toll.context.now, server };
  return {
    async car(typed, { balance = 0, ...deps } = {}) {
      const plate = normalisePlate(typed);
      const wallet = createWallet({ ...shared, shelf: memoryShelf(), ...deps });
      const { account } = await wallet.register(plate, await invite(toll, plate));
      if (balance > 0) await credit(toll, account, balance);
      return { ...wallet, plate, account };
    },
    async gantry(name, position, options = {}) {
      const { priceClass = toll.settings.classes[0]?.name ?? '', ...deps } = options;
      const secret = core.newSigningKey();
      const plan = { name, position, priceClass };
      await addGantry(toll, plan, core.signingPublicKey(secret));
      const { rootKey } = await toll.directory();
      const identity = { version: 1 as const, ...plan, server, rootKey, secret: toHex(secret) };
      const store = memoryGantryStore();
      const gantry = createGantry({ ...shared, identity, store, shelf: memoryShelf(), ...deps });
      await gantry.sync();
      return { ...gantry, identity };
    },
  };
}
