// A wallet as its owner sees it. Sums are in cents.
import { formatCents, totalOf } from '../../protocol/cash/amounts.ts';
import type { CoinKey } from '../../protocol/cash/keys.ts';
import { dateOf, dayOf } from '../../protocol/time.ts';
import type { Standing } from './holder.ts';
import { spendable } from './pay.ts';
import type { Paid, WalletParts } from './purse.ts';

const WARNING_DAYS = 14;

/** A sum, and the earliest day that matters for it. */
export interface Dated {
  cents: number;
  day: number;
}

export interface WalletView extends Standing {
  /** What it can pay with now. */
  cash: number;
  /** The value of each of those coins. */
  coins: number[];
  /** In a withdrawal that has not finished. */
  pending: number;
  /** Cash whose last day is near. */
  expiring: Dated | null;
  /** Expired or revoked, and never shown: it returns to the account by itself from that day. */
  expired: Dated | null;
  /** From a backup. What was not spent can be reclaimed from that day. */
  restored: Dated | null;
  /** Paid or restored, and never deposited: it can be reclaimed, on request, until that day. */
  unclaimed: Dated | null;
  refill: number | null;
  /** Newest first. */
  payments: Paid[];
}

function dated(keys: CoinKey[], day: (key: CoinKey) => number): Dated | null {
  return keys.length > 0 ? { cents: totalOf(keys), day: Math.min(...keys.map(day)) } : null;
}

export async function viewWallet({ holder, purse, now }: WalletParts): Promise<WalletView | null> {
  const standing = await holder.standing();
  if (!standing) return null;
  const [{ keys }, state, today] = [await holder.member(), await purse.read(), dayOf(now())];
  const cash = spendable(state, keys, now());
  const keysOf = (coins: { kid: string }[]): CoinKey[] =>
    coins.flatMap(({ kid }) => keys.coins.get(kid) ?? []).filter((key) => today < key.reclaimEnd);
  const idle = state.coins.filter((coin) => !cash.some(({ held }) => held === coin));
  const inState = (name: string): CoinKey[] => keysOf(idle.filter((coin) => coin.state === name));
  const reclaimDay = (key: CoinKey): number => (key.revoked ? today : key.depositEnd);
  const expiring = cash.map(({ key }) => key).filter((key) => key.payEnd - today <= WARNING_DAYS);
  return {
    ...standing,
    cash: totalOf(cash),
    coins: cash.map(({ value }) => value),
    pending: totalOf(keysOf(state.pending.flatMap(({ coins }) => coins))),
    expiring: dated(expiring, (key) => key.payEnd - 1),
    expired: dated(inState('ready'), reclaimDay),
    restored: dated(inState('restored'), reclaimDay),
    unclaimed: dated(inState('unclaimed'), (key) => key.reclaimEnd - 1),
    refill: state.refill?.limit ?? null,
    payments: state.payments.toReversed(),
  };
}

/** What the owner should know, a sentence each. */
export function remarksOn(view: WalletView): string[] {
  const money = (cents: number): string => formatCents(cents, view.currency);
  const say = (sum: Dated | null, text: (date: string) => string): string[] =>
    sum ? [`${money(sum.cents)} ${text(dateOf(sum.day))}.`] : [];
  return [
    ...(view.frozen ? ['The bank has frozen this account, because it paid a coin twice.'] : []),
    ...(view.pending > 0 ? [`A withdrawal of ${money(view.pending)} waits for the bank.`] : []),
    ...say(view.expiring, (date) => `expires soon: spend it by ${date}`),
    ...say(view.expired, (date) => `has expired, and returns to your account from ${date}`),
    ...say(view.restored, (date) => `is from a backup and cannot be paid. Reclaim it from ${date}`),
    ...say(view.unclaimed, (date) => `was never deposited. You can reclaim it until ${date}`),
  ];
}
