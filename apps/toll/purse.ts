// What the parts of a wallet share: its state, the operator's keys, and signed calls to the operator.

import { fromHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { type Fetch, remote, retry } from '../../protocol/remote.ts';
import { signDocument } from '../../protocol/signed.ts';
import type { Clock } from '../../protocol/time.ts';
import type { Holder, TollCore } from '../../protocol/toll/core.ts';
import { type DriverCall, MAX_DRIVER_BODY_BYTES } from '../../protocol/toll/driver.ts';
import { type KeyTerms, type TollKey, tollDirectory } from '../../protocol/toll/keys.ts';
import { monthStart, secondsOf } from '../../protocol/toll/terms.ts';
import type { Attester } from '../attest/answer.ts';
import { type PinnedDirectory, pinnedDirectory } from '../shared/pinned-directory.ts';
import { type Saved, type Shelf, saved } from '../shared/saved.ts';
import { type Holding, markUsed, type Range, WalletState } from './wallet-state.ts';

export interface WalletDeps {
  core: TollCore;
  shelf: Shelf;
  fetch: Fetch;
  now: Clock;
  /** The operator's origin. */
  server: string;
  /** Without it, the first root key seen is pinned. */
  rootKey?: string | undefined;
  /** For an operator who allows one account for each vehicle. */
  attester?: Attester | undefined;
}

export interface Purse extends WalletDeps {
  state: Saved<WalletState>;
  directory: PinnedDirectory<KeyTerms>;
  /** Every call is safe to repeat, so a passing failure is tried again. */
  call<Body, Reply>(call: DriverCall<Body, Reply>, body: Body): Promise<Reply>;
  holder(state: WalletState): Holder;
}

export function openPurse(deps: WalletDeps): Purse {
  const { core, shelf, now } = deps;
  const operator = remote(deps.fetch, deps.server);
  const state = saved<WalletState>(shelf, 'toll-wallet', WalletState, () => ({
    version: 1,
    keys: null,
    plate: null,
    info: null,
    holdings: {},
    gaps: [],
    bill: null,
    payment: null,
  }));
  let holder: Holder | undefined;

  return {
    ...deps,
    state,
    directory: pinnedDirectory({ ...deps, kind: tollDirectory(core) }),
    async call({ path, kind, reply }, body) {
      const secret = fromHex(keysOf(await state.read()).secret);
      const request = { version: 1 as const, time: secondsOf(now()), ...body };
      const signed = signDocument(core, kind, request, secret);
      return retry(() => operator.post(path, signed, reply, MAX_DRIVER_BODY_BYTES));
    },
    holder(current) {
      const { account, seed } = keysOf(current);
      if (holder?.account !== account) holder = { account, seed: fromHex(seed) };
      return holder;
    },
  };
}

function keysOf({ keys }: WalletState): NonNullable<WalletState['keys']> {
  if (!keys) throw new Refusal('unauthorized', 'this wallet is not registered');
  return keys;
}

/** The wallet's tokens under a key. A new holding is added to the state. */
export function holdingIn(core: TollCore, state: WalletState, { kid, terms }: TollKey): Holding {
  let holding = state.holdings[kid];
  if (!holding) {
    holding = { packs: [], pending: null, used: [], current: null, refund: null };
    for (const gap of state.gaps) markGap(core, holding, terms, gap);
    state.holdings[kid] = holding;
  }
  return holding;
}

/** Counts as used one token for each slot of the gap. Tokens are spent in order, so these are they. */
export function markGap(core: TollCore, holding: Holding, terms: KeyTerms, gap: Range): void {
  const seconds = core.slotSeconds(terms.scheme);
  const from = Math.floor(Math.max(gap[0], monthStart(terms.month)) / seconds);
  const to = Math.ceil(Math.min(gap[1] + 1, monthStart(terms.month + 1)) / seconds);
  if (to <= from) return;
  const next = Math.max(holding.used.at(-1)?.[1] ?? 0, holding.packs[0] ?? 0);
  markUsed(holding, terms.scheme === 'timed' ? [from, to] : [0, next + to - from]);
  holding.current = null;
}
