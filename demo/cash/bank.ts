// A bank for demos, simulations and tests, and people who keep their money in memory.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as core from '#core/cash.js';
import type { CashDeps } from '../../apps/cash/holder.ts';
import { openTill, type Till } from '../../apps/cash/till.ts';
import { openWallet, type Wallet } from '../../apps/cash/wallet.ts';
import { memoryShelf } from '../../apps/shared/saved.ts';
import type { Keyring } from '../../protocol/cash/keys.ts';
import {
  type Context,
  closeContext,
  createNetworkFolder,
  openContext,
} from '../../server/context.ts';
import { transfer } from '../../server/modules/cash/accounts.ts';
import { bankOf } from '../../server/modules/cash/bank.ts';
import { foundBank } from '../../server/modules/cash/keys.ts';
import { ensureRootKey } from '../../server/modules/cli/root-key.ts';
import { serve } from '../../server/serve.ts';
import { listAccounts } from '../../server/store/cash/accounts.ts';

/** Makes the keys of a server whose settings have cash on. */
export async function setUpBank(context: Context, currency = 'USD'): Promise<Keyring> {
  return foundBank(context, await ensureRootKey('cash', context), { name: 'Demo Bank', currency });
}

/** Runs `work` beside a bank in this process, on a folder that is then removed. */
export async function withTemporaryBank<T>(
  work: (context: Context, url: string) => Promise<T>,
): Promise<T> {
  const dir = await mkdtemp(join(tmpdir(), 'blindtab-'));
  const undo: (() => Promise<unknown>)[] = [() => rm(dir, { recursive: true, force: true })];
  try {
    const modules = { ads: { enabled: false }, cash: { enabled: true } };
    await createNetworkFolder(dir, { version: 1, listen: { port: 0 }, ...modules });
    const context = await openContext(dir);
    undo.unshift(() => closeContext(context));
    await setUpBank(context);
    const server = await serve(context, { jobs: false });
    undo.unshift(server.close);
    return await work(context, server.url);
  } finally {
    for (const step of undo) await step();
  }
}

export function creditAccount(context: Context, account: string, cents: number): Promise<number> {
  return transfer(bankOf(context), account, cents);
}

export interface Customers {
  /** What a new device has. */
  deps(changes?: Partial<CashDeps>): CashDeps;
  /** A wallet that has withdrawn `cents`, and has `spare` more in its account. */
  wallet(cents: number, changes?: Partial<CashDeps> & { spare?: number }): Promise<Wallet & Named>;
  till(changes?: Partial<CashDeps>): Promise<Till & Named>;
}

interface Named {
  account: string;
}

export function customersOf(context: Context, url: string): Customers {
  const deps: Customers['deps'] = (changes) => ({
    core,
    shelf: memoryShelf(),
    fetch,
    now: context.now,
    ...changes,
  });
  return {
    deps,
    async wallet(cents, { spare = 0, ...changes } = {}) {
      const wallet = openWallet(deps(changes));
      const account = await wallet.join(url);
      if (cents + spare > 0) await creditAccount(context, account, cents + spare);
      if (cents > 0) await wallet.withdraw(cents);
      return { ...wallet, account };
    },
    async till(changes) {
      const till = openTill(deps(changes));
      return { ...till, account: await till.join(url) };
    },
  };
}

/** Gives every account `cents` once, so that a demo's visitors have something to withdraw. */
export async function welcomeAccounts(context: Context, cents: number): Promise<void> {
  for (const { id, balance } of await listAccounts(context.store)) {
    if (balance === 0) await transfer(bankOf(context), id, cents, `welcome ${id}`);
  }
}

/** A second wallet with all that is on the first one's disk now. */
export function copyOf(customers: Customers, disk: Map<string, string>): Wallet {
  return openWallet(customers.deps({ shelf: memoryShelf(new Map(disk)) }));
}
