// Real wallets and tills against a real bank over HTTP. Some people copy their wallet and pay twice.
import { randomInt } from 'node:crypto';
import { type WalletParts, walletParts } from '../../apps/cash/purse.ts';
import type { Till } from '../../apps/cash/till.ts';
import type { Wallet } from '../../apps/cash/wallet.ts';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { printJson } from '../../host/process.ts';
import { formatCents, MAX_TRANSFER } from '../../protocol/cash/amounts.ts';
import { asRefusal } from '../../protocol/errors.ts';
import type { Context } from '../../server/context.ts';
import { audit } from '../../server/modules/cash/audit.ts';
import { bankOf } from '../../server/modules/cash/bank.ts';
import { listCases } from '../../server/store/cash/cases.ts';
import { copyOf, customersOf, withTemporaryBank } from './bank.ts';

export interface Crowd {
  wallets: number;
  payments: number;
  doubleSpenders: number;
}

/** Sums are in cents. `accused`, `issued` and `deposited` are the bank's; `unspent` the wallets'. */
export interface Outcome {
  cheats: string[];
  accused: string[];
  issued: number;
  deposited: number;
  unspent: number;
  /** What the shops lost to double spenders. It is in none of the sums above. */
  claimed: number;
  problems: string[];
}

const SALES_A_SHOP = 25;
const PAYMENTS_KEPT = 10;
const MAX_PRICE = 500;

function pick<T>(items: readonly T[]): T {
  return items[randomInt(items.length)] as T;
}

/** Withdraws a sum that has nothing to do with the price, if the wallet is low. */
async function keepFunded(wallet: Wallet): Promise<void> {
  if (((await wallet.view())?.cash ?? 0) < MAX_PRICE) await wallet.withdraw(randomInt(1000, 3000));
}

/** A wallet rewrites its history at each step. A real one forgets it as coins expire; here none do. */
function forgetPayments({ purse }: WalletParts): Promise<void> {
  return purse.update((state) => {
    state.coins = state.coins.filter((coin) => coin.state === 'ready');
    state.payments = [];
  });
}

async function buy(wallet: Wallet, till: Till, amount: number): Promise<void> {
  const { bill } = await till.bill({ amount, context: '' });
  await till.accept(await wallet.pay(bill, { overpay: true }));
}

async function simulate(
  context: Context,
  url: string,
  { wallets, payments, doubleSpenders }: Crowd,
  signal?: AbortSignal,
): Promise<Outcome> {
  const customers = customersOf(context, url);
  const times = async <T>(count: number, make: () => Promise<T>): Promise<T[]> => {
    const made: T[] = [];
    for (; made.length < count; signal?.throwIfAborted()) made.push(await make());
    return made;
  };
  const people = await times(wallets, async () => {
    const disk = new Map<string, string>();
    const options = { shelf: memoryShelf(disk), spare: MAX_TRANSFER / 2 };
    const wallet = await customers.wallet(randomInt(MAX_PRICE, 2000), options);
    return { disk, shelf: options.shelf, wallet, paid: 0 };
  });
  const sales = payments + 2 * doubleSpenders;
  const shops = await times(2 + Math.floor(sales / SALES_A_SHOP), () => customers.till());

  await times(payments, async () => {
    const person = pick(people);
    const { wallet, shelf } = person;
    await keepFunded(wallet);
    await buy(wallet, pick(shops), randomInt(1, MAX_PRICE));
    if (++person.paid % PAYMENTS_KEPT === 0)
      await forgetPayments(walletParts(customers.deps({ shelf })));
  });
  const honest = [...people];
  const cheats = await times(doubleSpenders, async () => {
    const { wallet, disk } = pick(honest.splice(randomInt(honest.length), 1));
    await keepFunded(wallet);
    const [copy, amount] = [copyOf(customers, disk), randomInt(1, MAX_PRICE)];
    await buy(wallet, pick(shops), amount);
    // A shop that has seen the coins refuses them, and keeps the payment as evidence.
    await buy(copy, pick(shops), amount).catch((error) => {
      if (asRefusal(error)?.code !== 'coin_spent') throw error;
    });
    return wallet.account;
  });

  let [claimed, unspent] = [0, 0];
  for (const shop of shops) claimed += (await shop.deposit()).claimed;
  for (const { wallet } of people) unspent += (await wallet.view())?.cash ?? 0;
  const { issued, deposited, problems } = await audit(bankOf(context));
  const accused = (await listCases(context.store)).map(({ account }) => account).sort();
  if (accused.join() !== cheats.sort().join()) problems.push('the accused are not the cheats');
  if (issued !== deposited + unspent) problems.push('issued is not deposited plus unspent');
  return { cheats, accused, issued, deposited, unspent, claimed, problems };
}

function printOutcome({ cheats, accused, problems, ...sums }: Outcome): void {
  const caught = accused.filter((account) => cheats.includes(account)).length;
  for (const [name, cents] of Object.entries(sums)) {
    console.log(name.padEnd(10) + formatCents(cents, 'USD').padStart(16));
  }
  console.log(
    `Cheats named: ${caught} of ${cheats.length}. Others named: ${accused.length - caught}.`,
  );
  for (const problem of problems) console.log(`Problem: ${problem}.`);
}

export async function runSimulation(
  crowd: Crowd,
  json = false,
  signal?: AbortSignal,
): Promise<void> {
  const outcome = await withTemporaryBank((context, url) => simulate(context, url, crowd, signal));
  (json ? printJson : printOutcome)(outcome);
  if (outcome.problems.length > 0) process.exitCode = 1;
}
