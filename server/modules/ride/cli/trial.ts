// The requests on which `ride city` and `ride embed` show how well a city matches.
import type { Command } from 'commander';
import type { City, Quality, Score } from '#core/ride.js';
import { wholeNumber } from '../../../../host/options.ts';
import { MAX_DRIVERS, readTripEnds } from '../import/places.ts';

const MOST_REQUESTS = 1000;
/** Each request searches the whole graph, so a large city gets fewer. */
const SEARCHED_JUNCTIONS = 10_000_000;

export interface TrialOptions {
  trips?: string;
  drivers: number;
}

export interface Trial {
  description: string;
  /** On any city with these junctions, and always with the same requests. */
  run(city: City): Quality;
}

export function withTrialOptions(command: Command): Command {
  return command
    .option(
      '--trips <file>',
      'past trips to measure on: pickup_lon, pickup_lat, dropoff_lon, dropoff_lat',
    )
    .option('--drivers <n>', 'how many drivers are free at once', wholeNumber(1, MAX_DRIVERS), 100);
}

export async function trialOn(city: City, { trips, drivers }: TrialOptions): Promise<Trial> {
  const { junctions } = city.info();
  const ends = async (end: 'pickup' | 'dropoff'): Promise<Uint32Array> =>
    trips === undefined
      ? Uint32Array.from({ length: junctions }, (_, junction) => junction)
      : await tripEnds(trips, city, end);
  const [pickups, dropoffs] = [await ends('pickup'), await ends('dropoff')];
  const requests = Math.min(MOST_REQUESTS, Math.ceil(SEARCHED_JUNCTIONS / junctions));
  const where = trips === undefined ? 'random junctions' : 'the ends of your trips';
  return {
    description: `Mean road distance beyond the nearest driver's, over ${requests} requests with ${drivers} drivers at ${where}:`,
    run: (each) => each.quality(pickups, dropoffs, drivers, requests),
  };
}

/** Says how many it left out. */
export async function tripEnds(
  path: string,
  city: City,
  end: 'pickup' | 'dropoff',
): Promise<Uint32Array> {
  const { junctions, skipped } = await readTripEnds(path, city, end);
  if (skipped > 0) {
    console.error(
      `Left out ${skipped} of ${skipped + junctions.length} ${end}s: off the map, or not a position.`,
    );
  }
  return junctions;
}

export function scoreColumns({ extraMetres, closeShare }: Score): Record<string, string | number> {
  return {
    'extra m': Math.round(extraMetres),
    'within 500 m': `${(100 * closeShare).toFixed(1)}%`,
  };
}
