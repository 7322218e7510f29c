import { Command, Option } from 'commander';
import * as core from '#core/ride.js';
import { jsonOption, wholeNumber } from '../../../../host/options.ts';
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import { type Person, readPeople } from '../import/places.ts';
import { importCity, withSourceOptions } from './map-source.ts';

const PROGRESS_MS = 3000;

interface Options {
  drivers: string;
  riders: string;
  mode: string;
  embed?: number;
  json?: true;
}

interface Match {
  rider: string;
  /** Null if there is no driver, or in `table` mode none with a road to the rider. */
  driver: string | null;
}

export function matchCommand(): Command {
  const command = new Command('match').description(
    'match each rider, encrypted, against all drivers, in one zone and reserving nobody',
  );
  return withSourceOptions(command)
    .requiredOption('--drivers <file>', 'a table with the columns id, lon and lat')
    .requiredOption('--riders <file>', 'the same')
    .addOption(
      new Option('--mode <name>', 'table goes by road, and the others by straight line')
        .choices(['table', 's1', 's2', 's3'])
        .default('table'),
    )
    .option(
      '--embed <k>',
      'first fit k dimensions to road distance, for s1 to s3',
      wholeNumber(2, 16),
    )
    .addOption(jsonOption())
    .action(async ({ mode, embed, json, ...files }: Options) => {
      const plain = await importCity(command, false);
      const drivers = await readPeople(files.drivers, plain, 'driver');
      const riders = await readPeople(files.riders, plain, 'rider');
      const city = embed && mode !== 'table' ? plain.withEmbedding(embed) : plain;
      city.checkMode(mode);

      let reported = Date.now();
      const matches = riders.map((rider, done): Match => {
        if (Date.now() - reported > PROGRESS_MS) {
          console.error(`${done} of ${riders.length} riders matched`);
          reported = Date.now();
        }
        return { rider: rider.id, driver: nearest(city, mode, rider, drivers)?.id ?? null };
      });
      const unmatched = matches.filter(({ driver }) => driver === null).length;
      if (unmatched > 0) console.error(`Riders whom no driver can reach: ${unmatched}.`);
      if (json) return printJson({ matches });
      printTable(matches.map(({ rider, driver }) => ({ rider, driver: driver ?? '(none)' })));
    });
}

/** Plays every party of one request. All are honest, so no batch needs to be halved. */
function nearest(city: core.City, mode: string, rider: Person, drivers: Person[]): Person | null {
  const { secret, request } = core.ask(city, mode, rider.junction);
  const seats = core.assignSeats(city, mode, drivers.length);
  const combiner = new core.Combiner(city, request);
  const seated = new Map<number, { driver: Person; opening: Uint8Array }>();
  for (const [at, driver] of drivers.entries()) {
    const seat = seats[at] ?? 0;
    const { reply, opening } = core.reply(city, request, seat, driver.cell);
    combiner.add(seat, reply);
    seated.set(seat, { driver, opening });
  }
  const [best] = core.pick(city, secret, combiner.finish()).candidates;
  const picked = best && seated.get(best.seat);
  if (!picked) return null;
  core.checkOpening(city, secret, best.claim, picked.opening);
  return picked.driver;
}
