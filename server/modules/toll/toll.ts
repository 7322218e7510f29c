// What the toll module's routes, jobs and commands work with.

import { Refusal } from '../../../protocol/errors.ts';
import { tollService } from '../../../protocol/toll/extras.ts';
import { type TollDirectory, type TollKey, tollDirectory } from '../../../protocol/toll/keys.ts';
import { secondsOf } from '../../../protocol/toll/terms.ts';
import type { Context } from '../../context.ts';
import type { Store } from '../../store/open.ts';
import type { VehicleGate } from '../../vehicles/gate.ts';
import { directoryReader } from '../key-directory.ts';
import { getSecret } from '../secrets.ts';
import { core } from './core.ts';
import type { TollSettings } from './settings.ts';

/** Inside a transaction, call nothing here but `seconds`: the rest reads the store. */
export interface Toll {
  context: Context;
  store: Store;
  settings: TollSettings;
  /** Unix seconds. */
  seconds(): number;
  directory(): Promise<TollDirectory>;
  key(kid: string): Promise<TollKey>;
  secret(key: TollKey): Promise<Uint8Array>;
  /** What checking a token needs: the secret for `voprf`, and nothing for the other suites. */
  checkingSecret(key: TollKey): Promise<Uint8Array | undefined>;
  /** Null unless the operator admits only attested vehicles. */
  gate(): Promise<VehicleGate | null>;
}

export const DIRECTORY = tollDirectory(core);

export function openToll(context: Context): Toll {
  const { store } = context;
  const read = directoryReader(DIRECTORY);
  const secrets = new Map<string, Uint8Array>();
  let gate: VehicleGate | undefined;

  async function secret({ kid }: TollKey): Promise<Uint8Array> {
    const known = secrets.get(kid) ?? (await getSecret(context, 'toll', kid));
    secrets.set(kid, known);
    return known;
  }

  return {
    context,
    store,
    settings: context.config.toll,
    seconds: () => secondsOf(context.now()),
    directory: () => read(store),
    async key(kid) {
      const key = (await read(store)).keys.get(kid);
      if (!key) throw new Refusal('not_found', 'the key directory lists no such key');
      return key;
    },
    secret,
    checkingSecret: async (key) => (key.terms.suite === 'voprf' ? secret(key) : undefined),
    async gate() {
      const issuer = context.config.toll.vehicles;
      if (!issuer) return null;
      const { vehicleGate } = await import('../../vehicles/gate.ts');
      const service = tollService((await read(store)).rootKey);
      gate ??= vehicleGate(context, { issuer, service, period: 'month' });
      return gate;
    },
  };
}
