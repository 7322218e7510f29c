// Reads positions onto a city: drivers and riders by id, and past trips.
import type { City, Place } from '#core/ride.js';
import { quote } from '../../../../host/cells.ts';
import { readRows } from '../../../../host/rows.ts';
import { asRefusal, Refusal } from '../../../../protocol/errors.ts';
import { naming } from '../city-file.ts';
import { LAT, LON, readPosition, tableLimits, uniqueIds } from './cells.ts';

/** The most drivers in one request, as in the core. */
export const MAX_DRIVERS = 16_384;
const MAX_TRIPS = 1_000_000;

export interface Person extends Place {
  id: string;
}

export interface TripEnds {
  junctions: Uint32Array;
  /** Ends that are off the map or have no position. Records of real trips always hold some. */
  skipped: number;
}

/** Refuses the file if anyone is off the map. */
export async function readPeople(path: string, city: City, role: string): Promise<Person[]> {
  const columns = { id: ['id', `${role}_id`, role], lon: LON, lat: LAT } as const;
  const people: Person[] = [];
  const claim = uniqueIds();
  (await readRows(path, columns, tableLimits(MAX_DRIVERS))).each((cells, row) => {
    claim(cells.id, row);
    const [lon, lat] = readPosition(cells);
    const swapped = !locate(city, lon, lat) && locate(city, lat, lon);
    const who = `${role} ${quote(cells.id)} at ${lon}, ${lat}`;
    const hint = swapped ? ' (are "lon" and "lat" swapped?)' : '';
    people.push({ id: cells.id, ...naming(who + hint, () => city.locate(lon, lat)) });
  });
  return people;
}

export async function readTripEnds(
  path: string,
  city: City,
  end: 'pickup' | 'dropoff',
): Promise<TripEnds> {
  const names = ([first, ...rest]: typeof LON | typeof LAT): [string, ...string[]] => [
    `${end}_${first}`,
    ...rest.map((name) => `${end}_${name}`),
  ];
  const junctions: number[] = [];
  let skipped = 0;
  const columns = { lon: names(LON), lat: names(LAT) };
  (await readRows(path, columns, tableLimits(MAX_TRIPS))).each((cells) => {
    const place = unlessRefused(() => city.locate(...readPosition(cells)));
    if (place) junctions.push(place.junction);
    else skipped++;
  });
  if (junctions.length === 0) throw new Refusal('off_map', `no ${end} in ${path} is on the map`);
  return { junctions: Uint32Array.from(junctions), skipped };
}

function locate(city: City, lon: number, lat: number): Place | null {
  return unlessRefused(() => city.locate(lon, lat));
}

function unlessRefused<T>(work: () => T): T | null {
  try {
    return work();
  } catch (error) {
    if (asRefusal(error)) return null;
    throw error;
  }
}
