// `cash wallet`: the wallet page's work, from a folder.
import { Command } from 'commander';
import { amountUpTo, appCommand, bankOption, outOption } from './options.ts';

const actions = (): Promise<typeof import('./wallet.ts')> => import('./wallet.ts');

export function walletCommand(): Command {
  const wallet = new Command('wallet').description('keep coins in a folder, and pay with them');
  const add = (usage: string, description: string): Command =>
    appCommand(wallet, 'wallet', usage, description);

  add('join <url>', 'open an account at the bank')
    .addOption(bankOption())
    .action(async (url, options) => (await actions()).join(url, options));
  add('show', 'what it holds, offline').action(async (options) =>
    (await actions()).showWallet(options),
  );
  add('withdraw', 'turn some of the balance into coins')
    .argument('<amount>', 'such as 20', amountUpTo())
    .option('--refill', 'and from now on top the cash up towards this amount, in `sync`')
    .action(async (cents, options) => (await actions()).withdraw(cents, options));
  add('pay', 'pay a bill, offline; the same bill always gives the same payment')
    .argument('<bill>', 'its file, or its text')
    .option('--overpay', 'with no exact sum, pay the nearest above it')
    .addOption(outOption('the payment'))
    .action(async (source, options) => (await actions()).pay(source, options));
  add('sync', 'finish withdrawals, reclaim expired coins, and refill if that is due')
    .option('--reclaim-shown', 'also reclaim paid and restored coins, which shows whose they are')
    .option('--stop-refill', 'refill no more')
    .action(async (options) => (await actions()).sync(options));
  add('backup <file>', 'save the account and what reclaims its coins').action(
    async (file, options) => (await actions()).backup(file, options),
  );
  add('restore <file>', 'read a backup; its coins can be reclaimed, but never paid')
    .option('--url <url>', "the bank's address, if it has moved")
    .action(async (file, options) => (await actions()).restore(file, options));
  return wallet;
}
