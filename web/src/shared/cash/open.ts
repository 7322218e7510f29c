// The one wallet and the one till of this origin, for any of its pages.
import init, * as core from '#core/wasm-cash.js';
import type { CashDeps } from '../../../../apps/cash/holder.ts';
import { openTill, type Till } from '../../../../apps/cash/till.ts';
import { openWallet, type Wallet } from '../../../../apps/cash/wallet.ts';
import { browserShelf } from '../shelf.ts';

const deps: CashDeps = {
  core,
  shelf: browserShelf,
  fetch: (url, request) => fetch(url, request),
  now: () => Date.now(),
};
let loaded: Promise<unknown> | undefined;
let wallet: Wallet | undefined;
let till: Till | undefined;

/** Must resolve before the wallet or the till is used. */
export function loadCash(): Promise<unknown> {
  loaded ??= init();
  return loaded;
}

export function pageWallet(): Wallet {
  wallet ??= openWallet(deps);
  return wallet;
}

export function pageTill(): Till {
  till ??= openTill(deps);
  return till;
}
