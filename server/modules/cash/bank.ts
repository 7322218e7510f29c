// What the bank's routes, jobs and commands work with.
import { LRUCache } from 'lru-cache';
import * as core from '#core/cash.js';
import { cashDirectory, type Keyring, keyringFrom } from '../../../protocol/cash/keys.ts';
import { dayOf } from '../../../protocol/time.ts';
import type { Context } from '../../context.ts';
import { directoryReader } from '../key-directory.ts';
import { getSecret } from '../secrets.ts';

/** `keys` and `secret` use the store, so call them before a transaction. */
export interface Bank {
  context: Context;
  today(): number;
  keys(): Promise<Keyring>;
  secret(kid: string): Promise<Uint8Array>;
}

const banks = new WeakMap<Context, Bank>();

export function bankOf(context: Context): Bank {
  const known = banks.get(context);
  if (known) return known;
  const read = directoryReader(cashDirectory(core));
  const secrets = new LRUCache<string, Uint8Array>({ max: 64 });
  const bank: Bank = {
    context,
    today: () => dayOf(context.now()),
    keys: async () => keyringFrom(core, await read(context.store)),
    async secret(kid) {
      const secret = secrets.get(kid) ?? (await getSecret(context, 'cash', kid));
      secrets.set(kid, secret);
      return secret;
    },
  };
  banks.set(context, bank);
  return bank;
}
