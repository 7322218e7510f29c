// Which price class a place is in.
import type { Area, Position, Zone } from '../../protocol/toll/terms.ts';

/** Undefined on a free road. */
export function priceClassAt(zones: readonly Zone[], position: Position): string | undefined {
  return zones.find(({ area }) => !area || contains(area, position))?.name;
}

/** A ray to the east crosses the boundary an odd number of times. */
function contains(area: Area, { lat, lon }: Position): boolean {
  let isInside = false;
  for (const [index, [x1, y1]] of area.entries()) {
    const [x0, y0] = area.at(index - 1) ?? [x1, y1];
    const spans = y0 > lat !== y1 > lat;
    if (spans && lon < x0 + ((lat - y0) * (x1 - x0)) / (y1 - y0)) isInside = !isInside;
  }
  return isInside;
}
