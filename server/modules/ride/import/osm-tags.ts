// Which OpenStreetMap ways a taxi may drive on, and in which direction.
import type { Tags } from './osm-elements.ts';

export type Direction = 'forward' | 'backward' | 'both';

const MAIN_ROADS = ['motorway', 'trunk', 'primary', 'secondary', 'tertiary'];
const ROADS = new Set([
  ...MAIN_ROADS.flatMap((kind) => [kind, `${kind}_link`]),
  ...['unclassified', 'residential', 'living_street', 'road'],
]);
/** From the most specific, which wins. */
const ACCESS_KEYS = ['taxi', 'motorcar', 'motor_vehicle', 'vehicle', 'access'];
const CLOSED = new Set(['no', 'private', 'agricultural', 'forestry', 'delivery', 'emergency']);

/** Null if it is no road, is closed, or changes direction during the day. */
export function directionOf(tags: Tags): Direction | null {
  const kind = tags.get('highway') ?? '';
  if (!ROADS.has(kind) || tags.get('area') === 'yes') return null;
  if (CLOSED.has(ACCESS_KEYS.map((key) => tags.get(key)).find(Boolean) ?? '')) return null;

  const oneway = tags.get('oneway');
  if (oneway === 'reversible') return null;
  if (oneway === '-1' || oneway === 'reverse') return 'backward';
  if (oneway !== undefined) return ['yes', 'true', '1'].includes(oneway) ? 'forward' : 'both';
  const isCircle = ['roundabout', 'circular'].includes(tags.get('junction') ?? '');
  return isCircle || kind === 'motorway' ? 'forward' : 'both';
}
