import { Command } from 'commander';
import { jsonOption, wholeNumber } from '../host/options.ts';
import { DEMO_PORT } from '../protocol/network.ts';
import type { DemoOptions } from './ads.ts';
import { attestDemoCommand } from './attest/command.ts';
import { cashDemoCommand } from './cash/command.ts';
import { untilInterrupted } from './interrupt.ts';
import { rideDemoCommand } from './ride/command.ts';
import { tollDemoCommand } from './toll/command.ts';

export function demoCommand(): Command {
  const demo = new Command('demo').description('run a whole network on this machine, until Ctrl-C');
  demo
    .command('ads', { isDefault: true })
    .description('private ads, with a simulated crowd and the extension')
    .option('--once', 'print the first report and exit')
    .option('--open', 'open Chromium with the extension in it, without asking')
    .option('--crowd <n>', 'how many simulated people', wholeNumber(0, 1000), 24)
    .option(
      '--port <n>',
      `where to listen; the extension in dist/ expects ${DEMO_PORT}`,
      wholeNumber(0, 65_535),
    )
    .addOption(jsonOption())
    .action(async (options: Omit<DemoOptions, 'port'> & { port?: number }, command: Command) => {
      if (options.json && !options.once) command.error('error: --json needs --once');
      const port = options.port ?? (options.once ? 0 : DEMO_PORT);
      const { runAdDemo } = await import('./ads.ts');
      await untilInterrupted((signal) => runAdDemo({ ...options, port }, signal));
    });
  return demo
    .addCommand(cashDemoCommand())
    .addCommand(tollDemoCommand())
    .addCommand(rideDemoCommand())
    .addCommand(attestDemoCommand());
}
