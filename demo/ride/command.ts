import { Command, Option } from 'commander';
import { jsonOption, wholeNumber } from '../../host/options.ts';
import { printJson } from '../../host/process.ts';
import { formatCents } from '../../protocol/cash/amounts.ts';
import { Mode } from '../../protocol/ride/terms.ts';
import { untilInterrupted } from '../interrupt.ts';
import { portOption } from '../options.ts';
import type { DemoOptions } from './demo.ts';
import type { Result, Simulation } from './simulate.ts';

function modeOption(): Option {
  return new Option('--mode <mode>', 'how to match').choices(Mode.options).default('table');
}

export function rideDemoCommand(): Command {
  return new Command('ride')
    .description('private rides in a generated city, with simulated drivers')
    .option('--once', 'run one simulated ride and exit')
    .option('--drivers <n>', 'how many are simulated', wholeNumber(0, 100), 6)
    .addOption(modeOption())
    .addOption(portOption())
    .addOption(jsonOption())
    .action(async (options: DemoOptions, command: Command) => {
      if (options.json && !options.once) command.error('error: --json needs --once');
      const { runRideDemo } = await import('./demo.ts');
      await untilInterrupted((signal) => runRideDemo(options, signal));
    });
}

export function simulateCommand(): Command {
  return new Command('simulate')
    .description('run whole rides, all requested at once, and check that the money adds up')
    .option('--riders <n>', 'each takes one ride', wholeNumber(1, 1000), 10)
    .option('--drivers <n>', 'all online', wholeNumber(1, 1000), 10)
    .addOption(modeOption())
    .option('--loss <percent>', 'of replies; each loss also reloads the app', wholeNumber(0, 50), 0)
    .option('--city <file>', 'by default, a generated one')
    .addOption(jsonOption())
    .action(async (options: Omit<Simulation, 'city'> & { city?: string; json?: boolean }) => {
      const { simulate } = await import('./simulate.ts');
      const { demoCity } = await import('./town.ts');
      const { readCityFile } = await import('../../server/modules/ride/city-file.ts');
      const city = options.city === undefined ? demoCity() : await readCityFile(options.city);
      await untilInterrupted(async (signal) => {
        const result = await simulate({ ...options, city }, signal);
        if (options.json) printJson(result);
        else console.log(describe(result));
        if (result.doubleBooked > 0 || result.deposited < result.fares) process.exitCode = 1;
      });
    });
}

function describe(result: Result): string {
  const { completed, unserved, requests, doubleBooked, lostReplies, fares, paid, deposited } =
    result;
  return [
    `Rides          ${completed} completed, ${unserved} unserved, from ${requests} requests`,
    `Double-booked  ${doubleBooked}`,
    `Lost replies   ${lostReplies}`,
    `Money          fares ${formatCents(fares)}, paid ${formatCents(paid)}, deposited ${formatCents(deposited)}`,
  ].join('\n');
}
