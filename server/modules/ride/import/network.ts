// A road network, as every importer hands it to the core.

/** As in the core. */
export const MAX_JUNCTIONS = 500_000;
export const MAX_ROADS = 2_000_000;
export const MAX_ROAD_METRES = 1_000_000;

const EARTH_RADIUS_METRES = 6_371_009;

export type Position = readonly [lon: number, lat: number];

export interface Network {
  /** Longitude and latitude of each junction. */
  positions: Float64Array;
  /** From, to and metres of each directed road. */
  roads: Uint32Array;
  /** What the person should know about the import. */
  warnings: string[];
}

/** Along the great circle. */
export function metresBetween([lonA, latA]: Position, [lonB, latB]: Position): number {
  const radians = Math.PI / 180;
  const haversine = (degrees: number): number => Math.sin((degrees * radians) / 2) ** 2;
  const across = Math.cos(latA * radians) * Math.cos(latB * radians) * haversine(lonB - lonA);
  return 2 * EARTH_RADIUS_METRES * Math.asin(Math.sqrt(haversine(latB - latA) + across));
}
