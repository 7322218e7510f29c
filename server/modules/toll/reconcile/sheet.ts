// One of the tables that reconciling reads, row by row. A bad row is reported and the rest go on.
import { BadCell } from '../../../../host/cells.ts';
import { dateOrderOf } from '../../../../host/dates.ts';
import type { MomentOptions } from '../../../../host/moments.ts';
import { placeOf, surplusOf } from '../../../../host/rows.ts';
import { columnKey, readTableFile } from '../../../../host/table.ts';
import { Refusal } from '../../../../protocol/errors.ts';

const LIMITS = { maxBytes: 256 * 2 ** 20, maxRows: 2_000_000 };

/** Each column, and what else exports call it. */
const NAMES = {
  time: ['timestamp', 'datetime', 'capturetime'],
  gantry: ['gantryname', 'gantryid', 'site'],
  plate: ['licenseplate', 'licenceplate', 'numberplate', 'platenumber', 'registration'],
  confidence: ['score', 'plateconfidence'],
  frame: [],
  account: ['accountid'],
  from: ['validfrom', 'start'],
  to: ['validto', 'until', 'end'],
} as const satisfies Record<string, readonly string[]>;
export type Column = keyof typeof NAMES;

export interface Source {
  file: string;
  row: number;
}

export interface RowError extends Source {
  column: string | null;
  message: string;
}

export interface Row {
  source: Source;
  /** Undefined, and an error in the report, if `read` throws or the row has too many cells. */
  get<T>(column: Column, read: (text: string) => T): T | undefined;
}

export interface Sheet {
  /** To be read once. */
  rows: Iterable<Row>;
  /** A column's cells, if the table has it. */
  cells(column: Column): string[] | undefined;
  /** With the order of day and month that the table proves, unless one was stated. */
  times: MomentOptions;
  isWorkbook: boolean;
}

export interface Reading extends MomentOptions {
  errors: RowError[];
}

function isNameOf(column: Column, key: string): boolean {
  return key === column || NAMES[column].some((name) => name === key);
}

export async function readSheet(
  file: string,
  { required, optional = [] }: { required: Column[]; optional?: Column[] },
  { errors, order, zone }: Reading,
): Promise<Sheet> {
  const columns = [...required, ...optional];
  const table = await readTableFile(file, {
    ...LIMITS,
    isColumn: (key) => columns.some((column) => isNameOf(column, key)),
    expected: columns.join(', '),
  });
  const { header, rows, separator, hasOtherSheets } = table;
  if (hasOtherSheets) {
    throw new Refusal('bad_request', `${file} has several such sheets; save each as its own file`);
  }

  const places = new Map<Column, number>();
  const keys = header.map(columnKey);
  for (const column of columns) {
    const named = keys.includes(column)
      ? (key: string) => key === column
      : isNameOf.bind(null, column);
    if (required.includes(column) || keys.some(named)) {
      places.set(column, placeOf(file, table, column, named));
    }
  }

  function cells(column: Column): string[] | undefined {
    const place = places.get(column);
    return place === undefined ? undefined : rows.map((row) => row.cells[place] ?? '');
  }

  function* each(): Generator<Row> {
    for (const { row, cells } of rows) {
      const source = { file, row };
      const surplus = surplusOf(cells, table);
      if (surplus) errors.push({ ...source, column: null, message: surplus });
      yield {
        source,
        get(column, read) {
          try {
            return surplus ? undefined : read(cells[places.get(column) ?? -1] ?? '');
          } catch (error) {
            if (!(error instanceof BadCell)) throw error;
            errors.push({ ...source, column, message: error.message });
            return undefined;
          }
        },
      };
    }
  }

  const dates = (['time', 'from', 'to'] as const).flatMap((column) => cells(column) ?? []);
  const times = { order: order ?? dateOrderOf(dates), zone };
  return { rows: each(), cells, times, isWorkbook: separator === null };
}
