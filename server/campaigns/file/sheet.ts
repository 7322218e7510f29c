// A table whose cells are asked for by column name. It remembers which columns were never asked for.

import { quote } from '../../../host/cells.ts';
import { columnKey, type Table, type TableRow } from '../../../host/table.ts';
import type { Field } from '../../../protocol/campaign-file.ts';
import type { Cell, Draft, Findings } from './draft.ts';

/** For each field, the headers that can hold it, best first. */
export type Columns = Partial<Record<Field, string[]>>;

/** `Budget (USD)` is `budget`. */
function headerKey(header: string): string {
  return columnKey(header.replace(/\s*[([][^()[\]]{1,12}[)\]]$/, ''));
}

/** `Total`, and after it nothing but numbers. */
function isTotals(cells: string[]): boolean {
  const at = cells.findIndex(Boolean);
  return (
    /^(?:grand )?totals?:?$/i.test(cells[at] ?? '') && !/\p{L}/u.test(cells.slice(at + 1).join())
  );
}

export class CampaignSheet {
  readonly rows: TableRow[];
  readonly #table: Table;
  readonly #findings: Findings;
  readonly #keys: string[];
  readonly #positions = new Map<string, number>();
  readonly #asked = new Set<number>();

  constructor(table: Table, findings: Findings) {
    this.#table = table;
    this.#findings = findings;
    this.#keys = table.header.map(headerKey);
    const width = table.header.length;
    this.rows = table.rows.filter(({ row, cells }) => {
      if (isTotals(cells)) {
        findings.warn({ row, column: null }, 'is a row of totals, and is skipped');
        return false;
      }
      if (cells.length <= width) return true;
      findings.error(
        { row, column: null },
        `has ${cells.length} cells, but the header has ${width}; put quotes around a cell that holds the separator`,
      );
      return false;
    });
  }

  has(header: string): boolean {
    return this.#keys.includes(columnKey(header));
  }

  /** The first of these columns that the row fills. */
  cell({ row, cells }: TableRow, ...headers: string[]): Cell | undefined {
    let found: Cell | undefined;
    for (const header of headers) {
      const at = this.#position(header);
      // Exports put an apostrophe before text that a spreadsheet would run.
      const text = cells[at]?.replace(/^'(?=[=+\-@])/, '');
      if (text) found ??= { text, row, column: this.#table.header[at] ?? header };
    }
    return found;
  }

  cells(row: TableRow, columns: Columns): Draft['cells'] {
    const cells: Draft['cells'] = {};
    for (const field in columns) {
      const cell = this.cell(row, ...(columns[field as Field] ?? []));
      if (cell) cells[field as Field] = cell;
    }
    return cells;
  }

  /** Names each column that holds something and was never asked for. */
  warnOfIgnoredColumns(): void {
    const filled = new Set<number>();
    for (const { cells } of this.rows) {
      for (const [at, text] of cells.entries()) if (text) filled.add(at);
    }
    for (const [at, header] of this.#table.header.entries()) {
      if (this.#asked.has(at) || !filled.has(at)) continue;
      this.#findings.warn(
        { row: this.#table.headerRow, column: header || `column ${at + 1}` },
        /track/i.test(header)
          ? 'this column is dropped: a click goes straight to the landing page, with no tracker'
          : 'this column is ignored',
      );
    }
  }

  #position(header: string): number {
    let at = this.#positions.get(header);
    if (at === undefined) {
      const key = columnKey(header);
      at = this.#keys.indexOf(key);
      this.#positions.set(header, at);
      this.#asked.add(at).add(this.#keys.lastIndexOf(key));
      if (at !== this.#keys.lastIndexOf(key)) {
        const column = this.#table.header[at] ?? header;
        const place = { row: this.#table.headerRow, column };
        this.#findings.error(place, `there are two columns ${quote(column)}; remove one`);
      }
    }
    return at;
  }
}
