// Paying, which needs no network. A coin answers one offer only: a second would name its owner.
import { concat, fromHex } from '../../protocol/bytes.ts';
import { formatCents, MAX_COINS, totalOf } from '../../protocol/cash/amounts.ts';
import { armor, unarmor } from '../../protocol/cash/armor.ts';
import type { CoinKey, Keyring } from '../../protocol/cash/keys.ts';
import { type Charge, type Offer, readBill, requireBank } from '../../protocol/cash/payee.ts';
import { Refusal } from '../../protocol/errors.ts';
import { dayOf, HOUR_MS } from '../../protocol/time.ts';
import { chooseCoins } from './change.ts';
import type { HeldCoin, Paid, Purse, WalletParts } from './purse.ts';

export interface Spendable {
  held: HeldCoin;
  spendKey: string;
  key: CoinKey;
  value: number;
}

export interface Quote extends Offer, Charge {
  /** What the wallet would give: the amount, or more if it has no exact sum. */
  total: number;
  isPaid: boolean;
}

/** Those that expire first come first. The last hour is left for a payee whose clock is ahead. */
export function spendable({ coins }: Purse, keys: Keyring, time: number): Spendable[] {
  return coins
    .flatMap((held) => {
      const { spendKey, state } = held;
      const key = keys.coins.get(held.kid);
      if (state !== 'ready' || !spendKey || !key || key.revoked) return [];
      return dayOf(time + HOUR_MS) < key.payEnd ? { held, spendKey, key, value: key.value } : [];
    })
    .sort((one, other) => one.key.payEnd - other.key.payEnd);
}

function coinsFor(purse: Purse, keys: Keyring, amount: number, time: number): Spendable[] {
  const coins = spendable(purse, keys, time);
  const chosen = chooseCoins(coins, amount);
  if (chosen) return chosen;
  const [held, asked] = [totalOf(coins), amount].map((sum) => formatCents(sum, keys.currency));
  throw totalOf(coins) < amount
    ? new Refusal('insufficient_funds', `the wallet can pay ${held}, and the bill is for ${asked}`)
    : new Refusal('too_large', `paying ${asked} would take more than ${MAX_COINS} coins`);
}

export async function quote(
  { core, holder, purse, now }: WalletParts,
  text: string,
): Promise<Quote> {
  const bill = readBill(core, text);
  const { keys } = await holder.member();
  requireBank(keys, bill);
  const state = await purse.read();
  const paid = state.payments.find(({ offer }) => offer === bill.id);
  const total = paid?.total ?? totalOf(coinsFor(state, keys, bill.amount, now()));
  return { ...bill, total, isPaid: paid !== undefined };
}

/** The coins are committed on disk before the payment is given out. `limit` bounds overpaying. */
export async function pay(parts: WalletParts, text: string, limit = 0): Promise<Paid> {
  const { core, holder, purse, now } = parts;
  const bill = readBill(core, text);
  const { id: offer, payee, amount, context } = bill;
  const { keys, secret } = await holder.member();
  requireBank(keys, bill);
  return purse.update((state) => {
    const earlier = state.payments.find((paid) => paid.offer === offer);
    if (earlier) return earlier;

    const coins = coinsFor(state, keys, amount, now());
    const total = totalOf(coins);
    if (total > Math.max(amount, limit)) {
      const [asked, nearest] = [amount, total].map((sum) => formatCents(sum, keys.currency));
      const cause = `the wallet's coins do not make ${asked}; the nearest sum is ${nearest}`;
      throw new Refusal('no_exact_change', cause);
    }
    const secrets = concat(
      coins.map(({ held, spendKey }) => fromHex(held.coin + held.seed + spendKey)),
    );
    const payment = armor('payment', core.makePayment(secret, unarmor('bill', text), secrets));
    secrets.fill(0);
    for (const { held } of coins) Object.assign(held, { state: 'committed', spendKey: null });
    const end = Math.min(...coins.map(({ key }) => key.depositEnd));
    const paid = { offer, payee, amount, total, context, time: now(), end, payment };
    state.payments.push(paid);
    return paid;
  });
}
