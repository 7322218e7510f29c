import { Command, Option } from 'commander';
import * as core from '#core/ride.js';
import { jsonOption, wholeNumber } from '../../../../host/options.ts';
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import { type Person, readPeople } from '../import/places.ts';
import { importCity, withSourceOptions } from './map-source.ts';

const PROGRESS_MS = 3000;
/** As in the core: the longest distance that a table holds, and the largest unit. */
const TABLE_UNITS = 1023;
const MAX_UNIT_METRES = 2000;
const COARSER = 4;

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

interface Nearest {
  driver: Person;
  /** Another driver was no further, as far as the rider can tell. */
  isTie: boolean;
  /** She is as far as a table goes, so all the others are too. */
  isBeyondTable: boolean;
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

      const mayCoarsen = command.getOptionValueSource('unit') === 'default';
      const found = matchAll(city, mode, riders, drivers, mayCoarsen);
      const matches = riders.map(
        (rider): Match => ({ rider: rider.id, driver: found.get(rider)?.driver.id ?? null }),
      );
      const unmatched = matches.filter(({ driver }) => driver === null).length;
      if (unmatched > 0) console.error(`Riders whom no driver can reach: ${unmatched}.`);
      const ties = [...found.values()].filter((one) => one?.isTie && !one.isBeyondTable).length;
      if (ties > 0) {
        console.error(
          `Riders whose nearest drivers tied, and who got one at random: ${ties}. Drivers in one cell always tie; --cell is ${city.info().cellMetres} m.`,
        );
      }
      if (json) return printJson({ matches });
      printTable(matches.map(({ rider, driver }) => ({ rider, driver: driver ?? '(none)' })));
    });
}

function matchAll(
  city: core.City,
  mode: string,
  riders: Person[],
  drivers: Person[],
  mayCoarsen: boolean,
): Map<Person, Nearest | null> {
  const found = new Map<Person, Nearest | null>();
  let reported = Date.now();
  for (const rider of riders) {
    if (Date.now() - reported > PROGRESS_MS) {
      console.error(`${found.size} of ${riders.length} riders matched`);
      reported = Date.now();
    }
    found.set(rider, nearest(city, mode, rider, drivers));
  }

  const far = riders.filter((rider) => found.get(rider)?.isBeyondTable);
  if (far.length === 0) return found;
  const unit = city.info().unitMetres;
  const who = `Riders with no driver within ${TABLE_UNITS * unit} m by road, which is as far as a table goes at --unit ${unit}: ${far.length}.`;
  if (!mayCoarsen || unit === MAX_UNIT_METRES) {
    console.error(`${who} Each got a driver at random.`);
    return found;
  }
  const coarser = Math.min(COARSER * unit, MAX_UNIT_METRES);
  console.error(`${who} They ask again at --unit ${coarser}.`);
  return new Map([...found, ...matchAll(withUnit(city, coarser), mode, far, drivers, true)]);
}

/** The same junctions and cells. */
function withUnit(city: core.City, unit: number): core.City {
  const { name, credit, cellMetres } = city.info();
  return core.buildCity(city.positions(), city.roads(), name, credit, cellMetres, unit, false);
}

/** Plays every party of one request. All are honest, so no batch needs to be halved. */
function nearest(city: core.City, mode: string, rider: Person, drivers: Person[]): Nearest | null {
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
  const [best, next] = core.pick(city, secret, combiner.finish()).candidates;
  const picked = best && seated.get(best.seat);
  if (!picked) return null;
  core.checkOpening(city, secret, best.claim, picked.opening);
  return {
    driver: picked.driver,
    isTie: next?.metres === best.metres,
    isBeyondTable: mode === 'table' && best.metres === TABLE_UNITS * city.info().unitMetres,
  };
}
