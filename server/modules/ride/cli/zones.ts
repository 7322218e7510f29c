import { Command } from 'commander';
import { type City, requestBytes } from '#core/ride.js';
import { jsonOption, wholeNumber } from '../../../../host/options.ts';
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { readCityFile, writeCityFile } from '../city-file.ts';
import { warnOfWideZones } from './city.ts';
import { tripEnds } from './trial.ts';

interface Options {
  trips: string;
  days: number;
  rides: number;
  cells: number;
  out?: string;
  json?: true;
}

interface Zone {
  zone: number;
  cells: number;
  ridesADay: number;
  neighbours: number;
  tableBytes: number;
}

export function zonesCommand(): Command {
  return new Command('zones')
    .description("merge a city's cells into zones that each hide a rider among enough others")
    .argument('<city>', 'a city file')
    .requiredOption('--trips <file>', 'past trips: pickup_lon, pickup_lat')
    .requiredOption('--days <n>', 'how many days those trips cover', wholeNumber(1, 3660))
    .option('--rides <n>', 'the fewest rides a day in a zone', wholeNumber(1, 1_000_000), 50)
    .option('--cells <n>', 'the fewest cells in a zone', wholeNumber(1, 65_536), 4)
    .option('--out <file>', 'where to write the city; by default, over the same file')
    .addOption(jsonOption())
    .action(async (path: string, { trips, days, rides, cells, out = path, json }: Options) => {
      const before = await readCityFile(path);
      const pickups = await tripEnds(trips, before, 'pickup');
      if (pickups.length < rides * days) {
        throw new Refusal(
          'bad_request',
          `${trips} has ${(pickups.length / days).toFixed(1)} rides a day in the whole city, so no zone can have ${rides}; lower --rides`,
        );
      }
      const city = before.withZones(pickups, rides * days, cells);
      await writeCityFile(out, city);
      warnOfWideZones(city);

      const zones = describe(city, pickups, days);
      if (json) return printJson({ zones });
      printTable([
        spread(
          'rides a day',
          zones.map(({ ridesADay }) => ridesADay),
        ),
        spread(
          'cells',
          zones.map(({ cells }) => cells),
        ),
        spread(
          'neighbours',
          zones.map(({ neighbours }) => neighbours),
        ),
        spread(
          'table KB',
          zones.map(({ tableBytes }) => tableBytes / 1000),
        ),
      ]);
      console.log(
        `\nZones: ${zones.length}. A request reaches the drivers of its zone and the neighbours.`,
      );
      console.log(`Wrote ${out}.`);
    });
}

function describe(city: City, pickups: Uint32Array, days: number): Zone[] {
  const [junctionCells, cellZones] = [city.junctionCells(), city.cellZones()];
  const count = (zones: Uint32Array): Uint32Array => {
    const counts = new Uint32Array(city.info().zones);
    for (const zone of zones) counts[zone] = (counts[zone] ?? 0) + 1;
    return counts;
  };
  const rides = count(pickups.map((junction) => cellZones[junctionCells[junction] ?? 0] ?? 0));
  return Array.from(count(cellZones), (cells, zone) => ({
    zone,
    cells,
    ridesADay: (rides[zone] ?? 0) / days,
    neighbours: city.nearZones(zone).length - 1,
    tableBytes: requestBytes(city, 'table', zone),
  }));
}

function spread(name: string, values: number[]): Record<string, string | number> {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (index: number): number => Number(sorted.at(index)?.toFixed(1));
  return { 'of a zone': name, least: at(0), median: at(sorted.length >> 1), most: at(-1) };
}
