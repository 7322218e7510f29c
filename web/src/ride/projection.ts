// The city on a plane: metres east and south of its north-west corner.
import type { City } from '../../../apps/ride/deps.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Plane {
  width: number;
  height: number;
  junction(index: number): Point;
  lonLat(point: Point): { lon: number; lat: number };
  /** SVG path data. */
  path(junctions: Iterable<number>): string;
  roads: string;
}

const METRES_PER_DEGREE = 111_195;

export function project(city: City): Plane {
  const { west, south, east, north } = city.info();
  const perLon = METRES_PER_DEGREE * Math.cos(((south + north) * Math.PI) / 360);
  const positions = city.positions();
  const junction = (index: number): Point => ({
    x: ((positions[2 * index] ?? west) - west) * perLon,
    y: (north - (positions[2 * index + 1] ?? north)) * METRES_PER_DEGREE,
  });
  const path = (junctions: Iterable<number>): string =>
    `M${Array.from(junctions, junction)
      .map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`)
      .join(' ')}`;

  // A two-way street is two roads, and is drawn once.
  const streets = new Set<string>();
  const roads = city.roads();
  for (let at = 0; at < roads.length; at += 3) streets.add(path(roads.slice(at, at + 2).sort()));
  return {
    width: (east - west) * perLon,
    height: (north - south) * METRES_PER_DEGREE,
    junction,
    lonLat: ({ x, y }) => ({ lon: west + x / perLon, lat: north - y / METRES_PER_DEGREE }),
    path,
    roads: [...streets].join(''),
  };
}
