// A road network, as every importer hands it to the core.
import { metresBetween } from '../../../../protocol/geography.ts';

/** As in the core. */
export const MAX_JUNCTIONS = 500_000;
export const MAX_ROADS = 2_000_000;
export const MAX_ROAD_METRES = 1_000_000;

export type Position = readonly [lon: number, lat: number];

export interface Network {
  /** Longitude and latitude of each junction. */
  positions: Float64Array;
  /** From, to and metres of each directed road. */
  roads: Uint32Array;
  /** What the person should know about the import. */
  warnings: string[];
}

export function straightMetres([lon, lat]: Position, to: Position): number {
  return metresBetween({ lon, lat }, { lon: to[0], lat: to[1] });
}
