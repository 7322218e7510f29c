// How much further the matched driver drives than the best one would, on Manhattan's roads with
// riders at real pickups and drivers at real drop-offs. It computes in the clear what each mode
// encrypts; the tests hold the modes to those values.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildCity, requestBytes, type Score } from '#core/ride.js';
import { readGraphTables } from '../../server/modules/ride/import/graph-tables.ts';
import { readTripEnds } from '../../server/modules/ride/import/places.ts';

const DATA = fileURLToPath(new URL('../../../shared/data/mobility/', import.meta.url));
const REQUESTS = 10_000;
const FLEETS = [100, 1000];
const CELLS = [150, 250, 500];

export async function run(): Promise<Record<string, unknown>> {
  if (!existsSync(DATA)) return { skipped: '../shared/data/mobility is absent' };
  const { positions, roads } = await readGraphTables(
    `${DATA}manhattan_nodes.csv`,
    `${DATA}manhattan_edges.csv`,
  );
  const manhattan = buildCity(positions, roads, 'Manhattan', '', 250, 25, true);
  const pickups = (await readTripEnds(`${DATA}nyc_trips.csv`, manhattan, 'pickup')).junctions;
  const dropoffs = (await readTripEnds(`${DATA}nyc_trips.csv`, manhattan, 'dropoff')).junctions;

  const ratios: Record<string, number> = {};
  const figures: Record<string, number> = { requests: REQUESTS };
  const note = (name: string, { extraMetres, closeShare }: Score): void => {
    figures[`${name}_extra_m`] = extraMetres;
    figures[`${name}_within_500_m`] = closeShare;
  };
  for (const size of CELLS) {
    const city = manhattan.withCells(size);
    const embedded = size === 250 ? city.withEmbedding(8) : null;
    figures[`cell_${size}_cells`] = city.info().cells;
    figures[`cell_${size}_table_bytes`] = requestBytes(city, 'table', 0);
    for (const drivers of FLEETS) {
      const name = `cell_${size}_drivers_${drivers}`;
      const { exactLine, table, bfv } = city.quality(pickups, dropoffs, drivers, REQUESTS);
      note(`${name}_table`, table);
      note(`${name}_bfv`, bfv);
      if (!embedded) continue;
      note(`${name}_embedded`, embedded.quality(pickups, dropoffs, drivers, REQUESTS).bfv);
      note(`exact_line_drivers_${drivers}`, exactLine);
      ratios[`table_vs_exact_line_${drivers}`] = table.extraMetres / exactLine.extraMetres;
    }
  }
  return { ...ratios, ...figures };
}
