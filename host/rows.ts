// A table's rows by the names of their columns, and what is said of rows that cannot be taken.
import { asRefusal, type ErrorCode, Refusal } from '../protocol/errors.ts';
import { columnKey, readTableFile, type Table, type TableOptions } from './table.ts';

const FAULTS_SHOWN = 10;

/** For each field, the names that its column may have. The first one present is used. */
export type Columns<Field extends string> = Record<Field, readonly [string, ...string[]]>;

export interface Rows<Field extends string> {
  separator: string | null;
  column(field: Field): string[];
  /** Refuses the whole file if `read` refuses any row, and names the first few. */
  each(read: (cells: Record<Field, string>, row: number) => void): void;
}

export async function readRows<Field extends string>(
  path: string,
  columns: Columns<Field>,
  limits: Pick<TableOptions, 'maxBytes' | 'maxRows'>,
): Promise<Rows<Field>> {
  const fields = Object.keys(columns) as Field[];
  const known = new Set(fields.flatMap((field) => columns[field].map(columnKey)));
  const table = await readTableFile(path, {
    ...limits,
    isColumn: (key) => known.has(key),
    expected: fields.map((field) => columns[field][0]).join(', '),
  });
  const keys = table.header.map(columnKey);
  const places = fields.map((field) => {
    const present = columns[field].map(columnKey).find((name) => keys.includes(name));
    return placeOf(path, table, columns[field][0], (key) => key === present);
  });
  const cellOf = (cells: string[], at: number): string => cells[places[at] ?? -1] ?? '';

  function named(cells: string[]): Record<Field, string> {
    const surplus = surplusOf(cells, table);
    if (surplus) throw badRow(surplus);
    const record = {} as Record<Field, string>;
    fields.forEach((field, at) => {
      record[field] = cellOf(cells, at);
    });
    return record;
  }

  return {
    separator: table.separator,
    column: (field) => table.rows.map(({ cells }) => cellOf(cells, fields.indexOf(field))),
    each(read) {
      const faults: string[] = [];
      let code: ErrorCode | undefined;
      let count = 0;
      for (const { row, cells } of table.rows) {
        try {
          read(named(cells), row);
        } catch (error) {
          const refusal = asRefusal(error);
          if (!refusal) throw error;
          code ??= refusal.code;
          if (++count <= FAULTS_SHOWN) faults.push(`${path} row ${row}: ${refusal.message}`);
        }
      }
      if (code) throw new Refusal(code, firstFaults(faults, count));
    },
  };
}

export function badRow(message: string): Refusal {
  return new Refusal('bad_request', message);
}

/** Where the one column is whose {@link columnKey} passes. Refuses a table with none or several. */
export function placeOf(
  file: string,
  { header, headerRow }: Table,
  column: string,
  isNamed: (key: string) => boolean,
): number {
  const [place, other] = header.flatMap((name, at) => (isNamed(columnKey(name)) ? [at] : []));
  if (place !== undefined && other === undefined) return place;
  const fault = place === undefined ? 'has no column' : 'has more than one column';
  throw new Refusal('bad_request', `${file} row ${headerRow}: the header ${fault} "${column}"`);
}

/** The fault of a row that is longer than its header, whose cells may all have shifted. */
export function surplusOf(cells: readonly string[], { header }: Table): string | null {
  return cells.length > header.length
    ? `it has ${cells.length} cells, and the header ${header.length}; quote any cell that holds the separator`
    : null;
}

/** The first few, a line each, and how many follow. */
export function firstFaults(faults: readonly string[], count = faults.length): string {
  const more = count - FAULTS_SHOWN;
  return [...faults.slice(0, FAULTS_SHOWN), ...(more > 0 ? [`and ${more} more rows`] : [])].join(
    '\n',
  );
}
