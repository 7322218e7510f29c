// The wallet in this browser, and the transmitter that it hands its frames to.

import * as wasm from '#core/wasm-toll.js';
import { createWallet, type Wallet } from '../../../apps/toll/wallet.ts';
import { type Fetch, remote } from '../../../protocol/remote.ts';
import { tollCore } from '../../../protocol/toll/core.ts';
import { type Broadcast, TransmitterStatus } from '../../../protocol/toll/transmitter.ts';
import { pageAttester } from '../shared/attester.ts';
import { browserShelf } from '../shared/shelf.ts';

export interface Car {
  wallet: Wallet;
  /** The transmitter's clock, if there is one. */
  now(): number;
  transmitter(): string;
  setTransmitter(url: string): Promise<void>;
  /** Null without a transmitter. Without broadcasts it only sets the clock. */
  transmit(broadcasts?: Broadcast[]): Promise<TransmitterStatus | null>;
  /** Sets the clock if it can, and then does `work`. */
  onTime<T>(work: (wallet: Wallet) => Promise<T>): Promise<T>;
}

const SETTING = 'toll-transmitter';
const TIMEOUT_MS = 5000;
const send: Fetch = (url, init) => fetch(url, init);

/** A transmitter learns where the car is, so a link may name only one on this device. */
function takeTransmitterFromLink(): void {
  const given = new URLSearchParams(location.search).get('transmitter') ?? '';
  if (/^http:\/\/(127\.0\.0\.1|localhost):\d+\//.test(given)) localStorage.setItem(SETTING, given);
  history.replaceState(null, '', location.pathname + location.hash);
}

export function openCar(): Car {
  takeTransmitterFromLink();
  let offset = 0;
  const now = (): number => Date.now() + offset;
  const transmitter = (): string => localStorage.getItem(SETTING) ?? '';
  const deps = { core: tollCore(wasm), shelf: browserShelf, fetch: send, now };
  const wallet = createWallet({ ...deps, server: location.origin, attester: pageAttester(now) });

  async function ask(url: string, broadcasts?: Broadcast[]): Promise<TransmitterStatus | null> {
    const radio = url ? remote(send, url, { timeoutMs: TIMEOUT_MS }) : null;
    const status = await (broadcasts
      ? radio?.post(url, { version: 1, broadcasts }, TransmitterStatus)
      : radio?.get(url, TransmitterStatus));
    offset = status ? status.time - Date.now() : 0;
    return status ?? null;
  }

  return {
    wallet,
    now,
    transmitter,
    transmit: (broadcasts) => ask(transmitter(), broadcasts),
    async setTransmitter(url) {
      await ask(url);
      localStorage.setItem(SETTING, url);
    },
    async onTime(work) {
      await ask(transmitter()).catch(() => null);
      return work(wallet);
    },
  };
}
