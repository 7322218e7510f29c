import { Command, Option } from 'commander';
import { jsonOption, wholeNumber } from '../../host/options.ts';
import { printJson } from '../../host/process.ts';
import { printTable, progressPrinter } from '../../host/terminal.ts';
import { LARGEST_BATCH, Profile } from '../../protocol/manifest.ts';
import { plural } from '../../protocol/plural.ts';
import { dateOf } from '../../protocol/time.ts';
import { untilInterrupted } from '../interrupt.ts';
import { readLog } from './log.ts';

export function replayCommand(): Command {
  return new Command('replay')
    .description('run your own event log through real clients, a server and trustees')
    .argument('<log>', 'a table with the columns time, device, ad and event')
    .addOption(
      new Option('--profile <name>', 'the privacy profile')
        .choices(Profile.options)
        .default('exact'),
    )
    .option(
      '--min-batch <n>',
      'the fewest ballots that trustees open',
      wholeNumber(1, LARGEST_BATCH.lean),
      1,
    )
    .addOption(jsonOption())
    .action(
      async (path: string, options: { profile: Profile; minBatch: number; json?: boolean }) => {
        const events = await readLog(path);
        const { replay } = await import('./replay.ts');
        const say = progressPrinter();
        const interrupted = await untilInterrupted(async (signal) => {
          const result = await replay(events, {
            ...options,
            signal,
            onProgress: ({ day, ballots, eventsLeft }) =>
              say(
                `${dateOf(day)}: ${plural(ballots, 'ballot')} sent, ${plural(eventsLeft, 'row')} to go`,
              ),
          });
          if (options.json) return printJson(result);
          printTable(result.ads.toSorted((a, b) => b.views - a.views));
          console.log(`\n${result.ballots} ballots, of which ${result.unopened} stayed unopened.`);
        });
        if (interrupted) process.exitCode = 130;
      },
    );
}
