// What a wallet keeps.
import { z } from 'zod';
import { Hash, hex } from '../../protocol/bytes.ts';
import { Cents } from '../../protocol/cash/amounts.ts';
import { AccountId, PaymentText } from '../../protocol/cash/messages.ts';
import { type Saved, saved } from '../shared/saved.ts';
import { accountHolder, type CashDeps, type Holder } from './holder.ts';

/** Paying needs it. It is erased when the coin is committed, and no backup holds it. */
const SpendKey = hex(64).nullable();

export const HeldCoin = z.object({
  id: Hash,
  kid: Hash,
  coin: hex(192),
  seed: hex(32),
  spendKey: SpendKey,
  /**
   * - `ready`: nobody has seen it.
   * - `committed`: it is in a payment.
   * - `restored`: it is from a backup, so it may be in one.
   * - `unclaimed`: one of the last two, which the bank does not list as deposited.
   * - `settled`, `reclaimed`: it is back at the bank.
   */
  state: z.enum(['ready', 'committed', 'restored', 'unclaimed', 'settled', 'reclaimed']),
});
export type HeldCoin = z.infer<typeof HeldCoin>;

/** Coins whose challenges the bank may have answered. */
export const PendingRound = z.object({
  sid: Hash,
  replica: z.string(),
  coins: z.array(z.object({ kid: Hash, challenge: hex(32), draft: hex(321), spendKey: SpendKey })),
});
export type PendingRound = z.infer<typeof PendingRound>;

const Paid = z.object({
  offer: Hash,
  payee: AccountId,
  amount: Cents,
  /** The coins' worth. */
  total: Cents,
  context: z.string(),
  time: z.number(),
  /** The day from which nobody can deposit it. */
  end: z.int(),
  payment: PaymentText,
});
export type Paid = z.infer<typeof Paid>;

const Purse = z.object({
  version: z.literal(1),
  coins: z.array(HeldCoin),
  pending: z.array(PendingRound),
  payments: z.array(Paid),
  /** How much cash to keep, and when to top it up next. */
  refill: z.object({ limit: Cents, at: z.number() }).nullable(),
});
export type Purse = z.infer<typeof Purse>;

export interface WalletParts extends CashDeps {
  holder: Holder;
  purse: Saved<Purse>;
}

export function walletParts(deps: CashDeps): WalletParts {
  const empty = (): Purse => ({ version: 1, coins: [], pending: [], payments: [], refill: null });
  const purse = saved(deps.shelf, 'cash-wallet', Purse, empty);
  return { ...deps, holder: accountHolder(deps, 'wallet'), purse };
}
