// Distances on the ground.

/** The Earth's mean radius. */
const RADIUS_METRES = 6_371_009;
const RADIANS = Math.PI / 180;

/** In degrees. */
export interface Place {
  lat: number;
  lon: number;
}

/** Along the great circle, by the haversine formula. */
export function metresBetween(from: Place, to: Place): number {
  const haversine = (degrees: number): number => Math.sin((degrees * RADIANS) / 2) ** 2;
  const across = Math.cos(from.lat * RADIANS) * Math.cos(to.lat * RADIANS);
  const sum = haversine(to.lat - from.lat) + across * haversine(to.lon - from.lon);
  return 2 * RADIUS_METRES * Math.asin(Math.min(1, Math.sqrt(sum)));
}
