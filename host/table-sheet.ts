// What the readers of text and of workbooks both hand to the table reader.

export const MAX_COLUMNS = 1024;

export interface TableRow {
  /** As a spreadsheet shows it, from 1. */
  row: number;
  /** There may be fewer than the header has, or more if the row is faulty. */
  cells: string[];
}

/** One way to read a file: a sheet of a workbook, or text split at one separator. */
export interface Sheet {
  separator: string | null;
  /** The first rows, to look for a header in. */
  head(count: number): TableRow[];
  /** Calls `take` on every row. `width` is the usual number of cells. */
  each(width: number, take: (row: TableRow) => void): void;
}
