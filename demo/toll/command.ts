import { Command, Option } from 'commander';
import { jsonOption } from '../../host/options.ts';
import { Suite } from '../../protocol/toll/terms.ts';
import { untilInterrupted } from '../interrupt.ts';
import { portOption } from '../options.ts';
import type { TollDemoOptions } from './demo.ts';

export function tollDemoCommand(): Command {
  return new Command('toll')
    .description('private tolls: a month in a minute, and then a road to drive on')
    .addOption(new Option('--scheme <name>').choices(['basic', 'timed']).default('timed'))
    .addOption(new Option('--suite <name>').choices(Suite.options).default('voprf'))
    .addOption(portOption())
    .option('--once', "print the month's report and exit")
    .addOption(jsonOption())
    .action(async (options: TollDemoOptions, command: Command) => {
      if (options.json && !options.once) command.error('error: --json needs --once');
      const { runTollDemo } = await import('./demo.ts');
      await untilInterrupted((signal) => runTollDemo(options, signal));
    });
}
