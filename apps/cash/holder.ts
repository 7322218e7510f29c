// What a wallet and a till have in common: an account at one bank, whose keys they pin.
import { z } from 'zod';
import type { Core } from '#core/wasm-cash.js';
import { fromHex, hex, toHex } from '../../protocol/bytes.ts';
import { type Bank, bankAt } from '../../protocol/cash/bank.ts';
import {
  cashDirectory,
  type Keyring,
  keyringFrom,
  type Listing,
} from '../../protocol/cash/keys.ts';
import { AccountState } from '../../protocol/cash/messages.ts';
import { accountOf } from '../../protocol/cash/payee.ts';
import { Refusal } from '../../protocol/errors.ts';
import { type Fetch, remote } from '../../protocol/remote.ts';
import type { Clock } from '../../protocol/time.ts';
import { type PinnedDirectory, pinnedDirectory } from '../shared/pinned-directory.ts';
import { type Shelf, saved } from '../shared/saved.ts';

export interface CashDeps {
  core: Core;
  shelf: Shelf;
  fetch: Fetch;
  now: Clock;
}

/** An open account. Making one of these needs no network. */
export interface Member {
  url: string;
  secret: Uint8Array;
  account: string;
  keys: Keyring;
  bank: Bank;
}

/** The balance and `frozen` are as the bank last gave them. */
export interface Standing extends AccountState {
  url: string;
  bank: string;
  name: string;
  currency: string;
}

export interface JoinOptions {
  /** The bank's id, learnt some other way. Without it, the first one seen is pinned. */
  bank?: string | undefined;
  /** Of an account that exists. */
  secret?: string;
}

export interface Holder {
  /** Opens the account if need be, and gives its id. */
  join(url: string, options?: JoinOptions): Promise<string>;
  member(): Promise<Member>;
  /** Fetches the bank's keys, with no credential. */
  refreshKeys(): Promise<Member>;
  refreshBalance(): Promise<AccountState>;
  /** Null until the account is open. */
  standing(): Promise<Standing | null>;
  directory(): Promise<PinnedDirectory<Listing>>;
}

const State = z.object({
  version: z.literal(1),
  url: z.string().nullable(),
  secret: hex(32).nullable(),
  /** Null until the bank has confirmed the account. */
  seen: AccountState.nullable(),
});

export function accountHolder(deps: CashDeps, role: 'wallet' | 'till'): Holder {
  const { core, shelf } = deps;
  const store = saved<z.infer<typeof State>>(shelf, `cash-${role}-account`, State, () => ({
    version: 1,
    url: null,
    secret: null,
    seen: null,
  }));
  const pin = (server: string, rootKey?: string): PinnedDirectory<Listing> =>
    pinnedDirectory({ ...deps, kind: cashDirectory(core), server, rootKey });
  let pinned: { url: string; directory: PinnedDirectory<Listing> } | undefined;

  async function joined(): Promise<{ url: string; secret: string; seen: AccountState }> {
    const { url, secret, seen } = await store.read();
    if (url && secret && seen) return { url, secret, seen };
    throw new Refusal('not_found', `this ${role} has no account yet; join a bank first`);
  }

  async function directory(): Promise<PinnedDirectory<Listing>> {
    const { url } = await joined();
    if (pinned?.url !== url) pinned = { url, directory: pin(url) };
    return pinned.directory;
  }

  async function member(): Promise<Member> {
    const { url, secret, seen } = await joined();
    const copy = await directory();
    const keys = keyringFrom(core, (await copy.current()) ?? (await copy.refresh()));
    const bank = bankAt({ ...deps, url });
    return { url, secret: fromHex(secret), account: seen.account, keys, bank };
  }

  return {
    member,
    directory,
    async join(address, options = {}) {
      const url = new URL(remote(deps.fetch, address).url).origin;
      const keys = keyringFrom(core, await pin(url, options.bank).refresh());
      // The secret is on disk before the bank knows the account.
      const secret = await store.update((state) => {
        if (state.seen && options.secret && options.secret !== state.secret) {
          throw new Refusal('conflict', `this ${role} already has another account`);
        }
        state.secret = options.secret ?? state.secret ?? toHex(core.newAccountSecret());
        return fromHex(state.secret);
      });
      const bank = bankAt({ ...deps, url });
      await bank.register(keys, secret);
      const account = accountOf(core, secret);
      const seen = { ...(await bank.account(keys, secret)), account };
      await store.update((state) => Object.assign(state, { url, seen, secret: toHex(secret) }));
      return account;
    },
    async refreshKeys() {
      await (await directory()).refresh();
      return member();
    },
    async refreshBalance() {
      const { bank, keys, secret, account } = await member();
      const seen = { ...(await bank.account(keys, secret)), account };
      await store.update((state) => Object.assign(state, { seen }));
      return seen;
    },
    async standing() {
      const { seen } = await store.read();
      if (!seen) return null;
      const { url, keys } = await member();
      return { ...seen, url, bank: keys.bank, name: keys.name, currency: keys.currency };
    },
  };
}
