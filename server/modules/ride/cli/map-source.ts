// The options with which `ride city` and `ride match` name a road network and its cells.
import { basename } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { buildCity, type City } from '#core/ride.js';
import { wholeNumber } from '../../../../host/options.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { naming } from '../city-file.ts';
import type { Network } from '../import/network.ts';
import type { Bounds } from '../import/osm.ts';

export interface SourceOptions {
  nodes?: string;
  edges?: string;
  osm?: string;
  bounds?: Bounds;
  cell: number;
  unit: number;
  name?: string;
  credit?: string;
}

export function withSourceOptions(command: Command): Command {
  const tables = ['nodes', 'edges'];
  return command
    .option('--nodes <file>', 'a table of junctions: id, lon, lat')
    .option('--edges <file>', 'a table of directed roads: from, to, length_m')
    .addOption(
      new Option(
        '--osm <file>',
        'or an OpenStreetMap extract: .osm, .osm.gz or .osm.pbf',
      ).conflicts(tables),
    )
    .addOption(
      new Option('--bounds <w,s,e,n>', 'the part of the extract to keep, in degrees')
        .argParser(parseBounds)
        .conflicts(tables),
    )
    .option(
      '--cell <metres>',
      'the side of the cell that hides a driver',
      wholeNumber(10, 10_000),
      250,
    )
    .option(
      '--unit <metres>',
      'the step in which distances are encrypted',
      wholeNumber(1, 2000),
      25,
    );
}

/** With `connected`, keeps only the largest part in which every junction leads to every other. */
export async function importCity(command: Command, connected: boolean): Promise<City> {
  const options = command.opts<SourceOptions>();
  const { path, credit, positions, roads, warnings } = await readSource(command, options);
  for (const warning of warnings) console.error(warning);
  const name =
    options.name ??
    basename(path)
      .replace(/([-_ ]?nodes)?\..*/i, '')
      .slice(0, 50);
  const city = naming(path, () =>
    buildCity(
      positions,
      roads,
      name,
      options.credit ?? credit,
      options.cell,
      options.unit,
      connected,
    ),
  );
  const [found, kept] = [positions.length / 2, city.info().junctions];
  if (connected && kept === 1) {
    throw new Refusal(
      'bad_city',
      `${options.edges ?? path}: no road leads back to where it began; roads are directed, so a two-way street needs one each way`,
    );
  }
  if (kept < found) {
    console.error(
      `Left out ${found - kept} of ${found} junctions, which a car cannot both reach and leave.`,
    );
  }
  return city;
}

async function readSource(
  command: Command,
  { nodes, edges, osm, bounds }: SourceOptions,
): Promise<Network & { path: string; credit: string }> {
  if (osm !== undefined) {
    const { readOsm, OSM_CREDIT } = await import('../import/osm.ts');
    return { ...(await readOsm(osm, bounds)), path: osm, credit: OSM_CREDIT };
  }
  if (nodes === undefined || edges === undefined) {
    return command.error('error: give both --nodes and --edges, or --osm');
  }
  const { readGraphTables } = await import('../import/graph-tables.ts');
  return { ...(await readGraphTables(nodes, edges)), path: nodes, credit: '' };
}

function parseBounds(text: string): Bounds {
  const parts = text.split(',').map((part) => (part.trim() ? Number(part) : Number.NaN));
  const [west = 0, south = 0, east = 0, north = 0] = parts;
  if (parts.length === 4 && west < east && south < north) return [west, south, east, north];
  throw new InvalidArgumentError(
    'It needs west,south,east,north, such as -74.02,40.7,-73.9,40.88.',
  );
}
