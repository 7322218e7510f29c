// A shop's commands.
import type { Command } from 'commander';
import { MAX_TRANSFER } from '../../../../protocol/cash/amounts.ts';
import { amountUpTo, appCommand, bankOption, outOption } from './options.ts';

const actions = (): Promise<typeof import('./till.ts')> => import('./till.ts');

export function addTillCommands(cash: Command): void {
  const till = cash.command('till').description("set up a shop's till, or look into it");
  appCommand(till, 'till', 'join <url>', 'open an account at the bank')
    .addOption(bankOption())
    .action(async (url, options) => (await actions()).join(url, options));
  appCommand(till, 'till', 'show', 'what it holds, offline').action(async (options) =>
    (await actions()).showTill(options),
  );
  appCommand(till, 'till', 'limit', 'set the most that it holds undeposited')
    .argument('<amount>', 'such as 250', amountUpTo(MAX_TRANSFER))
    .action(async (cents, options) => (await actions()).setLimit(cents, options));

  appCommand(cash, 'till', 'offer', 'write a bill, offline')
    .argument('<amount>', 'such as 12.50', amountUpTo())
    .option('--for <text>', 'what it is for; the bank never sees this', '')
    .addOption(outOption('the bill'))
    .action(async (cents, options) => (await actions()).offer(cents, options));
  appCommand(cash, 'till', 'accept', 'check a payment and keep it, offline')
    .argument('<payment>', 'its file, or its text')
    .action(async (source, options) => (await actions()).accept(source, options));
  appCommand(cash, 'till', 'deposit', 'hand every payment to the bank').action(async (options) =>
    (await actions()).deposit(options),
  );
}
