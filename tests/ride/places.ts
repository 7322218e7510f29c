// Places in the generated city, and a search for them in whatever an operator keeps.
import { sql } from 'kysely';
import { lonLat } from '../../demo/ride/people.ts';

/** A pickup with one driver across the river, and another who is farther only as the crow flies. */
export function riverPlaces(city) {
  const all = Array.from({ length: city.info().junctions }, (_, junction) => {
    const [lon, lat] = lonLat(city, junction);
    return { junction, x: lon * 111_195 * Math.cos((lat * Math.PI) / 180), y: lat * 111_195 };
  });
  const road = (from, to) => city.route(from.junction, to.junction).metres;
  const crow = (from, to) => Math.hypot(from.x - to.x, from.y - to.y);
  for (const pickup of all.slice(all.length / 3)) {
    const across = all.find((one) => crow(one, pickup) < 350 && road(one, pickup) > 1500);
    const along = across && all.find((one) => crow(one, pickup) > 650 && road(one, pickup) < 850);
    if (!along) continue;
    const destination = all.find((one) => crow(one, pickup) > 1200);
    const found = Object.entries({ pickup, across, along, destination });
    return Object.fromEntries(found.map(([name, { junction }]) => [name, junction]));
  }
  throw new Error('the city has no such places');
}

/** Every row of every table, but for the published city file. */
export async function storedRows(store) {
  const rows = {};
  for (const { name } of await store.introspection.getTables()) {
    if (name === 'files') continue;
    rows[name] = (await sql`select * from ${sql.table(name)}`.execute(store)).rows;
  }
  return rows;
}

/** Which of these junctions' coordinates occur in `value`: as text, as a double, or by name. */
export function coordinatesIn(value, city, junctions) {
  const leaves = (part) => {
    if (part instanceof Uint8Array) return [Buffer.from(part)];
    if (part && typeof part === 'object') return Object.values(part).flatMap(leaves);
    return [Buffer.from(String(part)), Buffer.from(String(part), 'base64')];
  };
  const haystack = Buffer.concat(leaves(value));
  const needles = junctions
    .flatMap((junction) => lonLat(city, junction))
    .flatMap((degrees) => [
      `${String(degrees).match(/^-?\d+(\.\d{0,3})?/)[0]}${Number.isInteger(degrees) ? '.0' : ''}`,
      Buffer.from(new Float64Array([degrees]).buffer),
    ]);
  return [...needles, '"pickup"', '"destination"'].filter((needle) => haystack.includes(needle));
}
