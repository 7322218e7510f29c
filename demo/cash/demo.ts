// A real bank on loopback. A short story shows what it does, and then it stays up for the pages.
import { setTimeout as sleep } from 'node:timers/promises';
import * as core from '#core/cash.js';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { formatCents } from '../../protocol/cash/amounts.ts';
import { verifyGuilt } from '../../protocol/cash/guilt.ts';
import { guiltProof } from '../../server/modules/cash/cases.ts';
import { listCases } from '../../server/store/cash/cases.ts';
import { type ModuleServer, startModuleServer } from '../module-server.ts';
import { copyOf, customersOf, setUpBank, welcomeAccounts } from './bank.ts';

export interface DemoOptions {
  once: boolean;
  port: number;
}

const WELCOME = 10_000;

const money = (cents = 0): string => formatCents(cents, 'USD');

async function tellStory({ context, url, server }: ModuleServer): Promise<void> {
  const customers = customersOf(context, url);
  const disk = new Map<string, string>();
  const honest = await customers.wallet(2000);
  const cheat = await customers.wallet(2000, { shelf: memoryShelf(disk) });
  const [cafe, kiosk] = [await customers.till(), await customers.till()];
  const held = await honest.view();
  for (const [index, { account }] of [honest, cheat].entries()) {
    console.log(`Customer ${index + 1} has the account ${account.slice(0, 16)}…`);
  }
  console.log(`Each withdraws ${money(held?.cash)} as ${held?.coins.length} blindly signed coins.`);

  await server.stop();
  console.log(
    '\nThe bank goes down. Customer 2 copies her wallet, to pay with the same coins twice.',
  );
  for (const [who, wallet, shop, till, amount] of [
    ['Customer 1', honest, 'café', cafe, 350],
    ['Customer 2', cheat, 'café', cafe, 480],
    ['Her copy', copyOf(customers, disk), 'kiosk', kiosk, 480],
  ] as const) {
    const { bill } = await till.bill({ amount, context: 'Coffee' });
    const { total } = await till.accept(await wallet.pay(bill));
    console.log(`  ${who} pays the ${shop} ${money(total)}. Its till checks the coins offline.`);
  }

  await server.start();
  console.log('\nThe bank is back, and the shops deposit.');
  for (const [shop, till] of Object.entries({ café: cafe, kiosk })) {
    const { credited, claimed } = await till.deposit();
    const loss = claimed > 0 ? `; ${money(claimed)} had been spent before` : '';
    console.log(`  The ${shop} is credited ${money(credited)}${loss}.`);
  }
  for (const found of await listCases(context.store)) {
    const { account } = verifyGuilt(core, await guiltProof(context.store, found.account));
    const number = [honest, cheat].findIndex((wallet) => wallet.account === account) + 1;
    console.log(`\nThe bank names ${account.slice(0, 16)}…, Customer ${number}. Its proof holds.`);
  }
  console.log('A coin that was paid once does not show whose it was.');
}

export async function runCashDemo({ once, port }: DemoOptions, signal: AbortSignal): Promise<void> {
  const bank = await startModuleServer({
    port,
    config: () => ({ cash: { enabled: true } }),
    prepare: setUpBank,
  });
  try {
    await tellStory(bank);
    if (once) return;
    console.log(`\nNow try it. Each new account gets ${money(WELCOME)}. Ctrl-C ends the demo.`);
    console.log(`  Wallet  ${bank.url}/wallet/\n  Till    ${bank.url}/till/`);
    for (; ; await sleep(500, null, { signal })) await welcomeAccounts(bank.context, WELCOME);
  } finally {
    await bank.stop();
  }
}
