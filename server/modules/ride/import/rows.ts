// What the readers of junctions, roads, people and trips share: named columns and numbers.
import { columnKey, readTableFile } from '../../../../host/table.ts';
import { asRefusal, type ErrorCode, Refusal } from '../../../../protocol/errors.ts';

const MAX_BYTES = 128 * 2 ** 20;
const FAULTS_SHOWN = 10;

/** For each field, the names that its column may have. The first one present is used. */
export type Columns<Field extends string> = Record<Field, readonly [string, ...string[]]>;

export const LON = ['lon', 'longitude', 'lng', 'long', 'x'] as const;
export const LAT = ['lat', 'latitude', 'y'] as const;

export interface Rows<Field extends string> {
  separator: string | null;
  column(field: Field): string[];
  /** Refuses the whole file if `read` refuses any row, and names the first few. */
  each(read: (cells: Record<Field, string>, row: number) => void): void;
}

export async function readRows<Field extends string>(
  path: string,
  columns: Columns<Field>,
  maxRows: number,
): Promise<Rows<Field>> {
  const fields = Object.keys(columns) as Field[];
  const known = new Set(fields.flatMap((field) => columns[field].map(columnKey)));
  const { header, headerRow, rows, separator } = await readTableFile(path, {
    maxBytes: MAX_BYTES,
    maxRows,
    isColumn: (key) => known.has(key),
    expected: fields.map((field) => columns[field][0]).join(', '),
  });
  const keys = header.map(columnKey);
  const places = fields.map((field) => {
    const key = columns[field].map(columnKey).find((name) => keys.includes(name));
    if (key && keys.indexOf(key) === keys.lastIndexOf(key)) return keys.indexOf(key);
    const fault = key ? 'has more than one column' : 'has no column';
    throw new Refusal(
      'bad_request',
      `${path} row ${headerRow}: the header ${fault} "${columns[field][0]}"`,
    );
  });
  const cellOf = (cells: string[], at: number): string => cells[places[at] ?? -1] ?? '';

  function named(cells: string[]): Record<Field, string> {
    if (cells.length > header.length) {
      throw badRow(
        `it has ${cells.length} cells, and the header ${header.length}; quote any cell that holds the separator`,
      );
    }
    const record = {} as Record<Field, string>;
    fields.forEach((field, at) => {
      record[field] = cellOf(cells, at);
    });
    return record;
  }

  return {
    separator,
    column: (field) => rows.map(({ cells }) => cellOf(cells, fields.indexOf(field))),
    each(read) {
      const shown: string[] = [];
      let code: ErrorCode | undefined;
      let count = 0;
      for (const { row, cells } of rows) {
        try {
          read(named(cells), row);
        } catch (error) {
          const refusal = asRefusal(error);
          if (!refusal) throw error;
          code ??= refusal.code;
          if (++count <= FAULTS_SHOWN) shown.push(`${path} row ${row}: ${refusal.message}`);
        }
      }
      if (count > FAULTS_SHOWN) shown.push(`and ${count - FAULTS_SHOWN} more rows`);
      if (code) throw new Refusal(code, shown.join('\n'));
    },
  };
}

export function badRow(message: string): Refusal {
  return new Refusal('bad_request', message);
}

export function quote(cell: string): string {
  return JSON.stringify(cell.length > 40 ? `${cell.slice(0, 40)}…` : cell);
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
