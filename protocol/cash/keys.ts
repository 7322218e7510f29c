// What a bank lists in its key directory: itself, and one key for each denomination and period.
import { z } from 'zod';
import { concat, fromHex, hex, PublicKey, toHex } from '../bytes.ts';
import { Refusal } from '../errors.ts';
import {
  claimedRootKey,
  type DirectoryKind,
  type KeyChain,
  type KeyDirectory,
  openDirectory,
} from '../key-directory.ts';
import { Currency } from '../money.ts';
import { encodeJson } from '../parse.ts';
import { dateOf } from '../time.ts';
import type { CashCore, KeyTerms } from './core.ts';

export const Listing = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('bank'),
    name: z.string().min(1).max(45),
    currency: Currency,
    receiptKey: PublicKey,
  }),
  z.object({ kind: z.literal('coin'), key: hex(55) }),
]);
export type Listing = z.infer<typeof Listing>;

export function cashDirectory(core: CashCore): DirectoryKind<Listing> {
  return {
    module: 'cash',
    terms: Listing,
    kidOf: (listing) =>
      toHex(
        listing.kind === 'coin'
          ? core.readKey(fromHex(listing.key)).kid
          : core.sha256(encodeJson([listing.name, listing.currency, listing.receiptKey])),
      ),
    slotOf(listing) {
      if (listing.kind === 'bank') return 'receipts';
      const { value, withdrawEnd } = core.readKey(fromHex(listing.key));
      return `${value} cents until day ${withdrawEnd}`;
    },
  };
}

export interface CoinKey extends KeyTerms {
  kid: string;
  bytes: Uint8Array;
  revoked: boolean;
}

export interface Keyring {
  /** The directory's root key, which names the bank. */
  bank: string;
  name: string;
  currency: string;
  /** The key that signs receipts. */
  receipts: { kid: string; key: string; revoked: boolean };
  /** By kid. */
  coins: ReadonlyMap<string, CoinKey>;
}

const keyrings = new WeakMap<KeyDirectory<Listing>, Keyring>();

export function keyringFrom(core: CashCore, directory: KeyDirectory<Listing>): Keyring {
  const known = keyrings.get(directory);
  if (known) return known;
  const coins = new Map<string, CoinKey>();
  let bank: Omit<Keyring, 'bank' | 'coins'> | undefined;
  for (const { kid, terms, revoked } of directory.keys.values()) {
    if (terms.kind === 'coin') {
      const bytes = fromHex(terms.key);
      coins.set(kid, { ...core.readKey(bytes), kid, bytes, revoked });
    } else {
      const { name, currency, receiptKey } = terms;
      bank = { name, currency, receipts: { kid, key: receiptKey, revoked } };
    }
  }
  if (!bank || [...coins.values()].some(({ currency }) => currency !== bank.currency)) {
    throw new Refusal('bad_directory', 'the key directory must name one bank and one currency');
  }
  const keyring = { ...bank, bank: directory.rootKey, coins };
  keyrings.set(directory, keyring);
  return keyring;
}

/** Opens a saved directory. Without `bank`, it believes whoever signed it. */
export function keyringOf(core: CashCore, chain: KeyChain, bank?: string): Keyring {
  const rootKey = bank ?? claimedRootKey(chain);
  return keyringFrom(core, openDirectory(core, cashDirectory(core), chain, rootKey));
}

export function coinKey(keys: Keyring, kid: string): CoinKey {
  const key = keys.coins.get(kid);
  if (key) return key;
  throw new Refusal(
    'bad_coin',
    "a coin's key is not in the bank's list: the coin is altered, or the list is out of date",
  );
}

/** As the core takes a list of keys. */
export function keyBytes(keys: readonly CoinKey[]): Uint8Array {
  return concat([...new Set(keys)].map(({ bytes }) => bytes));
}

/** Every wallet takes the usable key that ends first, so the choice sets nobody apart. */
export function issuingKey(keys: Keyring, value: number, today: number): CoinKey {
  const [first] = [...keys.coins.values()]
    .filter((key) => key.value === value && !key.revoked && today < key.withdrawEnd)
    .sort((one, other) => one.withdrawEnd - other.withdrawEnd);
  if (first) return first;
  throw new Refusal('coin_expired', `the bank has no current key for coins of ${value} cents`);
}

const STEPS = { withdrawEnd: 'withdrawn', payEnd: 'paid', depositEnd: 'deposited' };

/** Refuses a key that is revoked or past this date. */
export function requireLive(key: CoinKey, end: keyof typeof STEPS, today: number): void {
  if (key.revoked) {
    throw new Refusal('coin_revoked', `the bank has revoked the key of a ${key.value}-cent coin`);
  }
  if (today >= key[end]) {
    const last = `the last day on which it could be ${STEPS[end]} was ${dateOf(key[end] - 1)}`;
    throw new Refusal('coin_expired', `a ${key.value}-cent coin has expired: ${last}`);
  }
}

/** Whether deposits are over and reclaims are not. */
export function isReclaimable(key: CoinKey, today: number): boolean {
  return (key.revoked || today >= key.depositEnd) && today < key.reclaimEnd;
}
