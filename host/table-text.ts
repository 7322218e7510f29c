// Tables saved as text: finds the encoding, and offers a reading for each usual separator.
import { isUtf8 } from 'node:buffer';
import { CsvError, type Options, parse } from 'csv-parse/sync';
import { Refusal } from '../protocol/errors.ts';
import type { Sheet, TableRow } from './table-sheet.ts';

const SEPARATORS = [',', '\t', ';', '|'];
const HEAD_CHARACTERS = 2 ** 17;
const MAX_ROW_BYTES = 2 ** 20;

export function textSheets(bytes: Uint8Array, name: string): Sheet[] {
  const decoded = decode(bytes, name);
  // Old DOS programs end a file with Ctrl-Z.
  const text = decoded.endsWith('\x1a') ? decoded.slice(0, -1) : decoded;
  if (text.includes('\0')) {
    throw new Refusal('bad_encoding', `${name} is not a table; save it as CSV or .xlsx`);
  }
  return SEPARATORS.map((separator) => ({
    separator,
    head(count) {
      const rows: TableRow[] = [];
      try {
        const head = text.slice(0, HEAD_CHARACTERS);
        split(head, separator, 1, (row) => rows.push(row), { to: count + 1 });
      } catch (error) {
        // The cut, or a wrong separator, can leave a quote open. `each` reports a real fault.
        if (!(error instanceof CsvError)) throw error;
      }
      return rows;
    },
    each(width, take) {
      try {
        split(text, separator, width, take);
      } catch (error) {
        if (!(error instanceof CsvError)) throw error;
        const fault =
          error.code === 'CSV_MAX_RECORD_SIZE'
            ? `it is over ${MAX_ROW_BYTES} bytes long; look for a quote that is not closed`
            : 'a cell opens a quote (") and never closes it; close it, or remove it';
        throw new Refusal('bad_encoding', `${name} row ${error.records}: ${fault}`);
      }
    },
  }));
}

function split(
  text: string,
  delimiter: string,
  width: number,
  take: (row: TableRow) => void,
  options: Options = {},
): void {
  // The parser builds an Error for each row of another width than the first, and the first may be
  // a title. A row 0 of the usual width keeps it fast.
  let row = -1;
  parse(`${delimiter.repeat(width - 1)}\n${text}`, {
    ...options,
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    // People type `a, "b, c"`.
    ltrim: true,
    relax_column_count: true,
    relax_quotes: true,
    max_record_size: MAX_ROW_BYTES,
    on_record(cells) {
      if (++row > 0) take({ row, cells });
      return null;
    },
  });
}

function decode(bytes: Uint8Array, name: string): string {
  const encoding = encodingOf(bytes);
  try {
    // As a stream, since some releases of Node otherwise read windows-1252 as Latin-1.
    const decoder = new TextDecoder(encoding, { fatal: true });
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    throw new Refusal('bad_encoding', `${name} is not valid ${encoding}; save it again as UTF-8`);
  }
}

export function encodingOf(bytes: Uint8Array): string {
  const [first, second, third] = bytes;
  if (first === 0xef && second === 0xbb && third === 0xbf) return 'utf-8';
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}
