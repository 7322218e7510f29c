// A driver's wallet: one account with one operator.

import { toHex } from '../../protocol/bytes.ts';
import { parse } from '../../protocol/parse.ts';
import { remote } from '../../protocol/remote.ts';
import {
  DISPUTE,
  REGISTER,
  type Refund,
  STATEMENT,
  type Statement,
  TollInfo,
} from '../../protocol/toll/driver.ts';
import type { KeyTerms, TollKey } from '../../protocol/toll/keys.ts';
import { TOLL_ROUTES } from '../../protocol/toll/routes.ts';
import { monthOf, Plate, type Position, secondsOf } from '../../protocol/toll/terms.ts';
import type { PinnedDirectory } from '../shared/pinned-directory.ts';
import { makeBackup, restoreBackup } from './backup.ts';
import { buy, fetchPack, missingPacks, type Order } from './buying.ts';
import { frameMaker } from './driving.ts';
import { askForBill, pay, resendPayment } from './paying.ts';
import { holdingIn, openPurse, type WalletDeps } from './purse.ts';
import { claimRefunds, type KeyRefund } from './refunding.ts';
import { unusedIndices } from './wallet-state.ts';

export interface KeyView extends TollKey {
  held: number;
  used: number;
  /** Those that can still be driven on. In `timed`, a past slot's token can only be refunded. */
  left: number;
  /** False once a `timed` wallet has every pack that is left. */
  canBuy: boolean;
  refund: Refund | null;
}

export interface WalletView {
  account: string | null;
  plate: string | null;
  info: TollInfo | null;
  /** For paying in cash, until it is paid. */
  bill: string | null;
  /** The keys with tokens, and those on sale. */
  keys: KeyView[];
}

export interface Wallet {
  directory: PinnedDirectory<KeyTerms>;
  /** Needs no network. */
  view(): Promise<WalletView>;
  /** Fetches the operator's terms and keys, and finishes a payment or a purchase that was cut short. */
  refresh(): Promise<void>;
  register(plate: string, invitation?: string): Promise<Statement>;
  statement(): Promise<Statement>;
  /** A bill that a cash wallet can pay, and then handing over its payment. */
  bill(cents: number): Promise<string>;
  pay(payment: string): Promise<Statement>;
  buy(order?: Order): Promise<number>;
  /** What to broadcast at this place and Unix second. Null on a free road. Needs no network. */
  frame(time: number, position: Position): Promise<Uint8Array | null>;
  refund(): Promise<KeyRefund[]>;
  dispute(id: string, reason: string): Promise<Statement>;
  backup(): Promise<string>;
  restore(backup: string): Promise<void>;
}

export function createWallet(deps: WalletDeps): Wallet {
  const purse = openPurse(deps);
  const { core, state, directory } = purse;
  /** Driving goes on meanwhile. */
  const trading = <T>(work: () => Promise<T>): Promise<T> => deps.shelf.lock('toll-trade', work);

  async function refresh(): Promise<void> {
    const info = await remote(deps.fetch, deps.server).get(TOLL_ROUTES.info, TollInfo);
    await state.update((wallet) => Object.assign(wallet, { info }));
    const { keys } = await directory.refresh();
    await trading(async () => {
      await resendPayment(purse);
      for (const [kid, { pending }] of Object.entries((await state.read()).holdings)) {
        const key = keys.get(kid);
        if (key && pending !== null) await fetchPack(purse, key, pending);
      }
    });
  }

  async function view(): Promise<WalletView> {
    const time = secondsOf(deps.now());
    const listed = [...((await directory.current())?.keys.values() ?? [])];
    const wallet = await state.read();
    const isOnSale = ({ terms, revoked }: TollKey): boolean =>
      !revoked && [0, 1].includes(terms.month - monthOf(time));
    const keys = listed
      .filter((key) => key.kid in wallet.holdings || isOnSale(key))
      .map((key): KeyView => {
        const holding = holdingIn(core, wallet, key);
        const { pack, scheme } = key.terms;
        const unused = [...unusedIndices(holding, pack)];
        const slot = scheme === 'timed' ? Math.floor(time / core.slotSeconds(scheme)) : 0;
        const held = holding.packs.length * pack;
        const left = isOnSale(key) ? unused.filter((index) => index >= slot).length : 0;
        const canBuy = isOnSale(key) && !missingPacks(purse, key, holding, time).next().done;
        return {
          ...key,
          held,
          used: held - unused.length,
          left,
          canBuy,
          refund: holding.refund,
        };
      });
    const { plate, info, bill } = wallet;
    return { account: wallet.keys?.account ?? null, plate, info, bill, keys };
  }

  return {
    directory,
    view,
    refresh,
    async register(typed, invitation) {
      const plate = parse(Plate, typed, 'the plate');
      await refresh();
      await state.update((wallet) => {
        const [secret, seed] = [core.newSigningKey(), crypto.getRandomValues(new Uint8Array(32))];
        const account = toHex(core.signingPublicKey(secret));
        wallet.keys ??= { secret: toHex(secret), seed: toHex(seed), account };
      });
      const statement = await purse.call(REGISTER, { plate, invitation });
      await state.update((wallet) => Object.assign(wallet, { plate }));
      return statement;
    },
    statement: () => purse.call(STATEMENT, {}),
    bill: (cents) => trading(() => askForBill(purse, cents)),
    pay: (payment) => trading(() => pay(purse, payment)),
    buy: (order = {}) => trading(() => buy(purse, order)),
    frame: frameMaker(purse),
    refund: () => trading(() => claimRefunds(purse)),
    dispute: (id, reason) => purse.call(DISPUTE, { id, reason }),
    backup: () => trading(() => makeBackup(purse)),
    restore: (backup) => trading(() => restoreBackup(purse, backup)),
  };
}
