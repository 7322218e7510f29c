// Reads a table as people save it: any usual encoding and separator, a title above the header,
// empty rows, gzip or a workbook. Time and memory are linear in the limit on the file's size.
import { gunzipSync } from 'node:zlib';
import { Refusal } from '../protocol/errors.ts';
import { readInputFile } from './files.ts';
import { MAX_COLUMNS, type Sheet, type TableRow } from './table-sheet.ts';
import { textSheets } from './table-text.ts';
import { workbookSheets } from './table-xlsx.ts';

export type { TableRow };

export interface TableOptions {
  /** Names the file in messages. */
  name: string;
  /** The header is the early row with most cells that pass. It gets each one's {@link columnKey}. */
  isColumn(key: string): boolean;
  /** Some of those columns, for the message when there is no header. */
  expected: string;
  /** Also the limit after unpacking gzip. The table may have half as many cells. */
  maxBytes: number;
  maxRows: number;
}

export interface Table {
  header: string[];
  headerRow: number;
  /** With trimmed cells, and without empty rows and repeats of the header. */
  rows: TableRow[];
  /** Null for a workbook. */
  separator: string | null;
  /** Whether another sheet of the workbook has such a header too. It is not read. */
  hasOtherSheets: boolean;
}

const HEADER_WITHIN = 50;
/** As in Excel. */
const MAX_CELL_CHARACTERS = 32_767;
const MAX_HEADER_CHARACTERS = 256;

/** A header without its letter case, spaces and punctuation: `Ad_ID` and `ad id` are `adid`. */
export function columnKey(header: string): string {
  return header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export async function readTableFile(
  path: string,
  options: Omit<TableOptions, 'name'>,
): Promise<Table> {
  return readTable(await readInputFile(path, options.maxBytes), { ...options, name: path });
}

export function readTable(bytes: Uint8Array, options: TableOptions): Table {
  const { name, maxRows } = options;
  const { sheet, header, hasOtherSheets } = findHeader(sheetsOf(bytes, options), options);
  const names = trimmed(header.cells);
  if (names.length > MAX_COLUMNS) {
    throw new Refusal('too_large', `${name} has over ${MAX_COLUMNS} columns`);
  }

  const rows: TableRow[] = [];
  const maxCells = Math.floor(options.maxBytes / 2);
  let cellCount = 0;
  sheet.each(header.cells.length, ({ row, cells: raw }) => {
    if (raw.some(({ length }) => length > MAX_CELL_CHARACTERS)) {
      throw new Refusal(
        'too_large',
        `${name} row ${row}: a cell has over ${MAX_CELL_CHARACTERS} characters; shorten it, or look for a quote that is not closed`,
      );
    }
    if (row <= header.row) return;
    const cells = trimmed(raw);
    // The second is the end of a table that was pasted from Markdown.
    if (cells.length === 0 || (cells.length === 1 && cells[0] === '```')) return;
    if (cells.length === names.length && cells.every((cell, at) => cell === names[at])) return;
    if (rows.push({ row, cells }) > maxRows) {
      throw new Refusal('too_large', `${name} has over ${maxRows} rows; split it`);
    }
    cellCount += cells.length;
    if (cellCount > maxCells) {
      throw new Refusal(
        'too_large',
        `${name} has over ${maxCells} cells; split it, or remove unused columns`,
      );
    }
  });
  return { header: names, headerRow: header.row, rows, separator: sheet.separator, hasOtherSheets };
}

function sheetsOf(file: Uint8Array, { name, maxBytes }: TableOptions): Sheet[] {
  if (file.length > maxBytes) {
    throw new Refusal('too_large', `${name} has ${file.length} bytes; the limit is ${maxBytes}`);
  }
  const bytes = file[0] === 0x1f && file[1] === 0x8b ? gunzip(file, name, maxBytes) : file;
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf && bytes[2] === 0x11) {
    throw new Refusal(
      'bad_encoding',
      `${name} is an old or password-protected workbook; save it as .xlsx or CSV`,
    );
  }
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] === 3;
  return isZip ? workbookSheets(bytes, name, maxBytes) : textSheets(bytes, name);
}

function gunzip(bytes: Uint8Array, name: string, maxBytes: number): Uint8Array {
  try {
    return gunzipSync(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    throw error instanceof RangeError
      ? new Refusal('too_large', `${name} unpacks to over ${maxBytes} bytes`)
      : new Refusal('bad_encoding', `${name} is a damaged gzip file`);
  }
}

function findHeader(
  sheets: Sheet[],
  { name, isColumn, expected }: TableOptions,
): { sheet: Sheet; header: TableRow; hasOtherSheets: boolean } {
  const withHeader = new Set<Sheet>();
  let best: { sheet: Sheet; header: TableRow; known: number } | null = null;
  let empty = true;
  for (const sheet of sheets) {
    for (const header of sheet.head(HEADER_WITHIN)) {
      const names = header.cells
        .slice(0, MAX_COLUMNS)
        .filter(({ length }) => length <= MAX_HEADER_CHARACTERS);
      const keys = new Set(names.map(columnKey));
      const known = [...keys].filter(isColumn).length;
      if (known > (best?.known ?? 0)) best = { sheet, header, known };
      if (known > 1 && sheet.separator === null) withHeader.add(sheet);
      empty &&= header.cells.every((cell) => cell.trim() === '');
    }
  }
  if (best) return { ...best, hasOtherSheets: withHeader.size > 1 };
  throw new Refusal(
    'bad_request',
    empty
      ? `${name} is empty`
      : `${name} has no header in its first ${HEADER_WITHIN} rows; add one with columns such as ${expected}`,
  );
}

function trimmed(raw: string[]): string[] {
  const cells = raw.map((cell) => cell.trim());
  while (cells.at(-1) === '') cells.pop();
  return cells;
}
