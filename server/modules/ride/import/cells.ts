// What the readers of junctions, roads, people and trips share: ids, numbers and positions.
import { quote } from '../../../../host/cells.ts';
import { badRow } from '../../../../host/rows.ts';

export const LON = ['lon', 'longitude', 'lng', 'long', 'x'] as const;
export const LAT = ['lat', 'latitude', 'y'] as const;

export function tableLimits(maxRows: number): { maxBytes: number; maxRows: number } {
  return { maxBytes: 128 * 2 ** 20, maxRows };
}

/** Remembers each id's row, and refuses an empty or repeated one. */
export function uniqueIds(): (id: string, row: number) => void {
  const rows = new Map<string, number>();
  return (id, row) => {
    if (id === '') throw badRow('"id" is empty');
    if (rows.has(id)) throw badRow(`the id ${quote(id)} is also in row ${rows.get(id)}`);
    rows.set(id, row);
  };
}

/** A number with a decimal point or comma and no thousands, or NaN. */
export function decimal(text: string): number {
  const plain = text.replace('−', '-').replace(',', '.');
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
}

export function readPosition(cells: { lon: string; lat: string }): [lon: number, lat: number] {
  const degrees = (name: 'lon' | 'lat', limit: number): number => {
    const value = decimal(cells[name]);
    if (Math.abs(value) <= limit) return value;
    const found = cells[name] === '' ? 'empty' : quote(cells[name]);
    throw badRow(`"${name}" is ${found}; it needs decimal degrees from -${limit} to ${limit}`);
  };
  return [degrees('lon', 180), degrees('lat', 90)];
}
