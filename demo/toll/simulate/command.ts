// `blindtab toll simulate`.
import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError, Option } from 'commander';
import { jsonOption, wholeNumber } from '../../../host/options.ts';
import { printJson } from '../../../host/process.ts';
import { progressPrinter } from '../../../host/terminal.ts';
import { Scheme } from '../../../protocol/toll/terms.ts';
import { untilInterrupted } from '../../interrupt.ts';
import { breakEvenFine, CHEATS, chanceCaught, interval, type Trip, tokensSaved } from './odds.ts';

const SEEDS = 2 ** 32;

interface Options extends Trip {
  runs: number;
  seed?: number;
  json?: boolean;
}

function share(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('It needs a number from 0 to 1, such as 0.01.');
}

export function simulateCommand(): Command {
  return new Command('simulate')
    .description('drive real wallets past a real gantry, and count the cars that are caught')
    .addOption(new Option('--scheme <name>', 'the scheme').choices(Scheme.options).default('timed'))
    .addOption(
      new Option('--cheat <name>', 'send no token, one token in all slots, or each token in two')
        .choices(CHEATS)
        .default('silent'),
    )
    .option('--slots <n>', 'how many slots each car drives', wholeNumber(1, 44_640), 100)
    .option('--coverage <share>', 'the chance that a gantry sees a slot', share, 0.01)
    .option('--runs <n>', 'how many cars', wholeNumber(1, 1_000_000), 200)
    .option('--seed <n>', 'see the same slots again', wholeNumber(0, SEEDS - 1))
    .addOption(jsonOption())
    .action(async ({ json, seed = randomInt(SEEDS), ...options }: Options) => {
      const { simulate } = await import('./simulate.ts');
      const interrupted = await untilInterrupted(async (signal) => {
        const say = progressPrinter();
        const onProgress = (done: number): void => say(`${done} of ${options.runs} cars`);
        const caught = await simulate({ ...options, seed, signal, onProgress });
        report({ ...options, seed }, caught, json);
      });
      if (interrupted) process.exitCode = 130;
    });
}

function report(options: Options, caught: number, json: boolean | undefined): void {
  const { runs } = options;
  const [low, high] = interval(caught, runs);
  const [expected, saved, fine] = [
    chanceCaught(options),
    tokensSaved(options),
    breakEvenFine(options),
  ];
  if (json) {
    const measured = { caught, rate: caught / runs, interval: [low, high] };
    printJson({ ...options, ...measured, expected, tokensSaved: saved, breakEvenFine: fine });
    return;
  }
  const percent = (rate: number): string => `${(100 * rate).toFixed(1)}%`;
  console.log(`Caught ${caught} of ${runs} cars: ${percent(caught / runs)}.`);
  console.log(
    `The 99% interval is ${percent(low)} to ${percent(high)}, and the formula gives ${percent(expected)}.`,
  );
  if (saved === 0) return;
  const deterrent =
    fine === null
      ? 'No fine deters it'
      : `A fine above ${Math.round(fine).toLocaleString('en-US')} token prices deters it`;
  console.log(`The cheat saves ${saved} of ${options.slots} tokens. ${deterrent}.`);
}
