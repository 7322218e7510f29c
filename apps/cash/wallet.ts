// A person's wallet. The page, the commands, the simulation and the tests all run this.
import { checkAmount } from '../../protocol/cash/amounts.ts';
import { dayOf } from '../../protocol/time.ts';
import { makeBackup, restore } from './backup.ts';
import type { CashDeps, Holder } from './holder.ts';
import { pay, type Quote, quote } from './pay.ts';
import { walletParts } from './purse.ts';
import { forgetExpired, reclaim } from './reclaim.ts';
import { viewWallet, type WalletView } from './wallet-view.ts';
import { nextRefill, refillIfDue, resume, withdraw } from './withdraw.ts';

/** Amounts are in cents. `view`, `quote`, `pay` and `backup` need no network. */
export interface Wallet extends Pick<Holder, 'join' | 'directory'> {
  /** Null until it has joined a bank. */
  view(): Promise<WalletView | null>;
  withdraw(amount: number): Promise<void>;
  /** What paying this bill would take. */
  quote(bill: string): Promise<Quote>;
  /**
   * The payment for a bill: the same one however often it is asked. With no exact sum it refuses,
   * unless `overpay` is true or is a total that it may reach.
   */
  pay(bill: string, options?: { overpay?: boolean | number | undefined }): Promise<string>;
  /** Finishes withdrawals, reclaims coins that nobody has seen, and refills if that is due. */
  sync(): Promise<void>;
  /** Whether a withdrawal, a reclaim or a refill waits for `sync`. */
  isSyncDue(): Promise<boolean>;
  /** Reclaims the `unclaimed` coins as well, which shows the bank whose they are. */
  reclaimShown(): Promise<number>;
  /** Tops the cash up towards `limit` at random times. Null stops that. */
  setRefill(limit: number | null): Promise<void>;
  backup(): Promise<string>;
  restore(backup: string, url?: string): Promise<void>;
}

export function openWallet(deps: CashDeps): Wallet {
  const parts = walletParts(deps);
  const { holder, purse, now } = parts;
  return {
    join: holder.join,
    directory: holder.directory,
    view: () => viewWallet(parts),
    withdraw: (amount) => withdraw(parts, amount),
    quote: (bill) => quote(parts, bill),
    async pay(bill, { overpay = false } = {}) {
      const limit = overpay === true ? Number.POSITIVE_INFINITY : Number(overpay);
      return (await pay(parts, bill, limit)).payment;
    },
    async sync() {
      await resume(parts);
      // The bank refuses a wrong clock here, before the date retires any coin or payment.
      await holder.refreshBalance();
      const member = await holder.member();
      await reclaim(parts, member, false);
      await forgetExpired(parts, member);
      await refillIfDue(parts);
      await holder.refreshBalance();
    },
    async isSyncDue() {
      const [{ pending, refill }, view] = [await purse.read(), await viewWallet(parts)];
      const isReclaimDue = view?.expired && view.expired.day <= dayOf(now());
      return Boolean(pending.length > 0 || isReclaimDue || (refill && refill.at <= now()));
    },
    async reclaimShown() {
      await holder.refreshBalance();
      const cents = await reclaim(parts, await holder.refreshKeys(), true);
      await holder.refreshBalance();
      return cents;
    },
    setRefill: (limit) =>
      purse.update((state) => {
        state.refill = limit === null ? null : nextRefill(checkAmount(limit), now());
      }),
    backup: () => makeBackup(parts),
    restore: (backup, url) => restore(parts, backup, url),
  };
}
