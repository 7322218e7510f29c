// `blindtab demo cash` and `blindtab cash simulate`.
import { Command } from 'commander';
import { jsonOption, wholeNumber } from '../../host/options.ts';
import { untilInterrupted } from '../interrupt.ts';
import { portOption } from '../options.ts';
import type { DemoOptions } from './demo.ts';
import type { Crowd } from './simulate.ts';

export function cashDemoCommand(): Command {
  return new Command('cash')
    .description('offline cash: a sale with the bank down, a double spender, and the pages')
    .option('--once', 'tell the story and exit')
    .addOption(portOption())
    .action(async ({ once = false, port = 0 }: Partial<DemoOptions>) => {
      const { runCashDemo } = await import('./demo.ts');
      await untilInterrupted((signal) => runCashDemo({ once, port }, signal));
    });
}

export function simulateCommand(): Command {
  return new Command('simulate')
    .description('run real wallets and tills against a temporary bank')
    .option('--wallets <n>', 'how many people', wholeNumber(1, 100_000), 20)
    .option('--payments <n>', 'how many honest payments', wholeNumber(0, 1_000_000), 100)
    .option('--double-spenders <n>', 'how many also pay twice', wholeNumber(0, 100_000))
    .addOption(jsonOption())
    .action(async (options: Crowd & { json?: boolean }, command: Command) => {
      const { wallets, payments, doubleSpenders = Math.min(2, wallets), json } = options;
      if (doubleSpenders > wallets)
        command.error('error: there are more double spenders than wallets');
      const { runSimulation } = await import('./simulate.ts');
      const crowd = { wallets, payments, doubleSpenders };
      if (await untilInterrupted((signal) => runSimulation(crowd, json, signal)))
        process.exitCode = 1;
    });
}
