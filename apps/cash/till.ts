// A shop's till. It takes payments offline, at its own risk until the bank has seen them.
import { checkAmount, formatCents, MAX_TRANSFER } from '../../protocol/cash/amounts.ts';
import type { Keyring } from '../../protocol/cash/keys.ts';
import { type Charge, checkPayment, makeBill } from '../../protocol/cash/payee.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { isPassing, retry } from '../../protocol/remote.ts';
import { accountHolder, type CashDeps, type Holder, type Standing } from './holder.ts';
import { forgetOld, type Sale, type Sales, savedSales, undeposited } from './sales.ts';

/** Sums are in cents. */
export interface TillView extends Standing {
  undeposited: number;
  /** The most that may be undeposited. */
  limit: number;
  /** Newest first. */
  sales: Sale[];
}

export interface Accepted extends Charge {
  /** The bill's. */
  id: string;
  total: number;
  /** The till had this very payment already, so there is nothing more to deliver. */
  isRepeat: boolean;
}

export interface Deposits {
  payments: number;
  credited: number;
  /** The worth of the coins that had been spent elsewhere. */
  claimed: number;
  /** By the id of the bill. These stay in the till, and are tried again. */
  refused: { id: string; cause: string }[];
}

/** Only `join` and `deposit` need the network. */
export interface Till extends Pick<Holder, 'join' | 'directory'> {
  /** Null until it has joined a bank. */
  view(): Promise<TillView | null>;
  bill(charge: Charge): Promise<{ id: string; bill: string }>;
  /** Once this resolves, the payment is on disk. */
  accept(payment: string): Promise<Accepted>;
  /** Also fetches the bank's keys and the balance. */
  deposit(): Promise<Deposits>;
  setLimit(cents: number): Promise<void>;
}

function requireRoom(state: Sales, cents: number, { currency }: Keyring): void {
  if (undeposited(state) + cents <= state.limit) return;
  const limit = formatCents(state.limit, currency);
  throw new Refusal('over_limit', `the till holds at most ${limit}; deposit, or raise its limit`);
}

export function openTill(deps: CashDeps): Till {
  const { core, now } = deps;
  const holder = accountHolder(deps, 'till');
  const store = savedSales(deps.shelf);

  async function bill({ amount, context }: Charge): Promise<{ id: string; bill: string }> {
    const { keys, secret } = await holder.member();
    const made = makeBill(core, keys, secret, { amount, context });
    await store.update((state) => {
      forgetOld(state, now());
      requireRoom(state, amount, keys);
      const open = { paid: null, receipt: null, refusal: null };
      state.sales.push({ ...made, amount, context, time: now(), ...open });
    });
    return made;
  }

  async function accept(payment: string): Promise<Accepted> {
    const { keys } = await holder.member();
    const { id, offer, total, coins } = checkPayment(core, keys, payment, now());
    const ids = coins.map((coin) => coin.id);
    const { isEvidence, ...accepted } = await store.update((state) => {
      const sale = state.sales.find((one) => one.id === offer.id);
      if (!sale) throw new Refusal('not_found', 'the payment is not for a bill of this till');
      if (sale.paid && sale.paid.id !== id) {
        throw new Refusal('bill_paid', 'this bill has already been paid, with other coins');
      }
      const isRepeat = sale.paid !== null;
      if (!isRepeat) requireRoom(state, sale.amount, keys);
      sale.paid ??= {
        id,
        payment,
        total,
        coins: ids,
        lastDay: Math.min(...coins.map(({ key }) => key.depositEnd)) - 1,
        isEvidence: state.sales.some(({ paid }) => paid?.coins.some((coin) => ids.includes(coin))),
      };
      const { amount, context, paid } = sale;
      return { id: sale.id, amount, context, total, isRepeat, isEvidence: paid.isEvidence };
    });
    if (!isEvidence) return accepted;
    const cause = 'a coin in this payment was spent here before; the next deposit names its owner';
    throw new Refusal('coin_spent', cause);
  }

  async function deposit(): Promise<Deposits> {
    const { bank, keys } = await holder.refreshKeys();
    const done: Deposits = { payments: 0, credited: 0, claimed: 0, refused: [] };
    // Honest sales first, and otherwise by id, which keeps their order from the bank.
    const rank = ({ id, paid }: Sale): string => `${Number(paid?.isEvidence)}${id}`;
    const sales = (await store.read()).sales.sort((one, other) =>
      rank(one) < rank(other) ? -1 : 1,
    );
    for (const { id, paid } of sales) {
      const payment = paid?.payment;
      if (!payment) continue;
      let change: Partial<Sale>;
      try {
        const { receipt, signed } = await retry(() => bank.deposit(keys, payment));
        const { credited, claimed } = receipt;
        done.payments++;
        done.credited += credited;
        done.claimed += claimed;
        const kept = { credited, claimed, signed };
        change = { paid: { ...paid, payment: null }, receipt: kept, refusal: null };
      } catch (error) {
        const cause = asRefusal(error)?.message;
        if (!cause || isPassing(error)) throw error;
        done.refused.push({ id, cause });
        change = { refusal: cause };
      }
      await store.update(({ sales }) => {
        const sale = sales.find((one) => one.id === id);
        if (sale && !sale.receipt) Object.assign(sale, change);
      });
    }
    await holder.refreshBalance();
    return done;
  }

  return {
    join: holder.join,
    directory: holder.directory,
    bill,
    accept,
    deposit,
    async view() {
      const [standing, state] = [await holder.standing(), await store.read()];
      const { limit, sales } = state;
      return (
        standing && {
          ...standing,
          undeposited: undeposited(state),
          limit,
          sales: sales.toReversed(),
        }
      );
    },
    setLimit: (cents) =>
      store.update((state) => {
        state.limit = checkAmount(cents, MAX_TRANSFER);
      }),
  };
}
