// `ride report`: how busy each zone was, which is also how many others a rider hid among.
import type { Command } from 'commander';
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import { dateOf, dayOf } from '../../../../protocol/time.ts';
import { type Shared, subcommand, wholeNumber } from '../../../cli/options.ts';
import { countsSince } from '../../../store/ride/counts.ts';
import { withModule } from '../../cli/switch.ts';

export function addReportCommand(ride: Command): void {
  subcommand(ride, 'report', 'requests and accepted picks, by day and zone')
    .option('--days <n>', 'how many, up to today', wholeNumber(1, 3660), 7)
    .action(({ dir, json, days }: Shared & { days: number }) =>
      withModule(dir, 'ride', async ({ store, now }) => {
        const counts = await countsSince(store, dayOf(now()) - days + 1);
        const zones = counts.map(({ day, zone, requests, accepted, drivers }) => ({
          date: dateOf(day),
          zone,
          requests,
          accepted,
          driversPerRequest: requests > 0 ? Math.round((10 * drivers) / requests) / 10 : 0,
        }));
        if (json) printJson({ zones });
        else if (zones.length === 0) console.log(`No ride was requested in the last ${days} days.`);
        else
          printTable(
            zones.map(({ driversPerRequest, ...row }) => ({
              ...row,
              'drivers asked': driversPerRequest,
            })),
          );
      }),
    );
}
