// Reads the cells of an .xlsx workbook as text. Nothing in it is run, followed or fetched.
import { unzipSync } from 'fflate';
import { SaxesParser } from 'saxes';
import { Refusal } from '../protocol/errors.ts';
import { MAX_COLUMNS, type Sheet, type TableRow } from './table-sheet.ts';

/** A workbook may unpack to this many times the limit on a file, since its XML is so wordy. */
const UNPACKED_FACTOR = 4;
/** Any number of cells can name one shared string, so the size of the XML does not bound the text. */
const TEXT_FACTOR = 2;
const MAX_SHEETS = 64;
const PART =
  /^xl\/(?:workbook\.xml|_rels\/workbook\.xml\.rels|styles\.xml|sharedStrings\.xml|worksheets\/[^/]+\.xml)$/;
const CHUNK_BYTES = 2 ** 16;

type Attributes = Record<string, string | undefined>;

interface Visitor {
  open?(tag: string, attributes: Attributes): void;
  /** `text` is what stood directly before the closing tag. */
  close?(tag: string, text: string): void;
  isDone?(): boolean;
}

type Walk = (part: string, visitor: Visitor) => void;

interface Workbook {
  walk: Walk;
  name: string;
  strings: string[];
  /** For each cell style, whether it shows a number as a date. */
  isDate: boolean[];
  /** The workbook's number for 1970-01-01. */
  dayZero: number;
  /** Characters read so far, with one more for each cell, filled or not. */
  characters: number;
  maxCharacters: number;
}

/** Its visible sheets, in order. */
export function workbookSheets(bytes: Uint8Array, name: string, maxBytes: number): Sheet[] {
  const walk = walker(unpack(bytes, name, UNPACKED_FACTOR * maxBytes), name);
  const book: Workbook = {
    walk,
    name,
    strings: sharedStrings(walk),
    isDate: dateStyles(walk),
    dayZero: 25_569,
    characters: 0,
    maxCharacters: TEXT_FACTOR * maxBytes,
  };
  const targets = new Map<unknown, string>();
  walk('xl/_rels/workbook.xml.rels', {
    open: (_tag, { Id, Target = '' }) => targets.set(Id, `xl/${Target.replace(/^\/xl\//, '')}`),
  });
  const parts = new Set<string>();
  walk('xl/workbook.xml', {
    open(tag, { date1904, state = 'visible', ...rest }) {
      if (date1904 === '1' || date1904 === 'true') book.dayZero = 24_107;
      const id = Object.entries(rest).find(([key]) => key.endsWith(':id'))?.[1];
      if (tag === 'sheet' && state === 'visible') parts.add(targets.get(id) ?? '');
    },
  });
  if (parts.size === 0) {
    throw new Refusal(
      'bad_encoding',
      `${name} is not an .xlsx workbook; save it as one, or as CSV`,
    );
  }
  if (parts.size > MAX_SHEETS)
    throw new Refusal('too_large', `${name} has over ${MAX_SHEETS} sheets`);

  return [...parts].map((part) => ({
    separator: null,
    head(count) {
      const rows: TableRow[] = [];
      readRows(
        book,
        part,
        (row) => rows.push(row),
        () => rows.length >= count,
      );
      return rows.slice(0, count);
    },
    each: (_width, take) => readRows(book, part, take),
  }));
}

/** Sizes are checked before anything is unpacked, and a part is cut at the size that it states. */
function unpack(bytes: Uint8Array, name: string, maxBytes: number): Record<string, Uint8Array> {
  try {
    let total = 0;
    unzipSync(bytes, {
      filter(part) {
        if (PART.test(part.name)) total += Math.max(part.originalSize, part.size);
        return false;
      },
    });
    if (total > maxBytes)
      throw new Refusal('too_large', `${name} unpacks to over ${maxBytes} bytes; split it`);
    return unzipSync(bytes, { filter: (part) => PART.test(part.name) });
  } catch (error) {
    throw error instanceof Refusal ? error : damaged(name);
  }
}

function damaged(name: string): Refusal {
  return new Refusal('bad_encoding', `${name} is a damaged workbook; save it again`);
}

function walker(parts: Record<string, Uint8Array>, name: string): Walk {
  return (part, { open, close, isDone }) => {
    const bytes = parts[part];
    if (!bytes) return;
    const local = (tag: string): string => tag.slice(tag.indexOf(':') + 1);
    const parser = new SaxesParser({ position: false });
    let text = '';
    parser.on('opentag', (tag) => {
      text = '';
      open?.(local(tag.name), tag.attributes as Attributes);
    });
    for (const event of ['text', 'cdata'] as const) {
      parser.on(event, (piece) => {
        text += piece;
      });
    }
    parser.on('closetag', (tag) => close?.(local(tag.name), text));
    parser.on('error', () => {
      throw damaged(name);
    });
    const decoder = new TextDecoder();
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      if (isDone?.()) return;
      parser.write(decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true }));
    }
    parser.close();
  };
}

/** Excel writes a character that XML forbids as `_x000D_`. */
function unescaped(text: string): string {
  return text.replace(/_x([0-9a-f]{4})_/gi, (_, code) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

function sharedStrings(walk: Walk): string[] {
  const strings: string[] = [];
  let [joined, isPhonetic] = ['', false];
  walk('xl/sharedStrings.xml', {
    open(tag) {
      if (tag === 'si') [joined, isPhonetic] = ['', false];
      isPhonetic ||= tag === 'rPh';
    },
    close(tag, text) {
      if (tag === 't' && !isPhonetic) joined += text;
      if (tag === 'si') strings.push(unescaped(joined));
    },
  });
  return strings;
}

function dateStyles(walk: Walk): boolean[] {
  const formats = new Map<number, string>();
  const isDate: boolean[] = [];
  let inCellStyles = false;
  walk('xl/styles.xml', {
    open(tag, { numFmtId, formatCode = '' }) {
      const id = Number(numFmtId);
      if (tag === 'numFmt')
        formats.set(id, formatCode.slice(0, 255).replace(/"[^"]*"|\[[^\]]*\]|\\./g, ''));
      inCellStyles ||= tag === 'cellXfs';
      if (tag !== 'xf' || !inCellStyles) return;
      const builtIn = (id >= 14 && id <= 17) || id === 22 || (id >= 27 && id <= 31);
      isDate.push(builtIn || /[dy]/i.test(formats.get(id) ?? ''));
    },
    close(tag) {
      inCellStyles &&= tag !== 'cellXfs';
    },
  });
  return isDate;
}

function readRows(
  book: Workbook,
  part: string,
  take: (row: TableRow) => void,
  isDone?: () => boolean,
): void {
  let row: TableRow = { row: 0, cells: [] };
  let [cell, column, value, formula]: [Attributes, number, string | null, boolean] = [
    {},
    -1,
    null,
    false,
  ];
  book.walk(part, {
    isDone,
    open(tag, attributes) {
      if (tag === 'row')
        [row, column] = [{ row: Number(attributes.r) || row.row + 1, cells: [] }, -1];
      if (tag === 'c')
        [cell, column, value, formula] = [
          attributes,
          columnOf(attributes.r) ?? column + 1,
          null,
          false,
        ];
    },
    close(tag, text) {
      if (tag === 'v' || tag === 't') value = (value ?? '') + text;
      formula ||= tag === 'f';
      if (tag === 'row') {
        take(row);
        // Otherwise nested rows would hand over the same cells again, uncounted.
        row = { row: row.row, cells: [] };
      }
      if (tag !== 'c') return;
      if (formula && !value && cell.t !== 'str') {
        throw new Refusal(
          'bad_encoding',
          `${book.name} row ${row.row}: a formula has no saved result; open the workbook and save it again`,
        );
      }
      if (!value) return;
      if (column >= MAX_COLUMNS)
        throw new Refusal('too_large', `${book.name} has over ${MAX_COLUMNS} columns`);
      const content = cellText(book, cell, value);
      book.characters += content.length + Math.max(column + 1 - row.cells.length, 1);
      if (book.characters > book.maxCharacters) {
        throw new Refusal(
          'too_large',
          `${book.name} holds over ${book.maxCharacters} characters; split it`,
        );
      }
      while (row.cells.length < column) row.cells.push('');
      row.cells[column] = content;
    },
  });
}

/** `C7` is column 2. */
function columnOf(reference = ''): number | undefined {
  const letters = reference.match(/^[A-Z]+/)?.[0];
  return letters
    ? [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0) - 1
    : undefined;
}

function cellText(
  { strings, isDate, dayZero }: Workbook,
  { t: type = 'n', s: style }: Attributes,
  value: string,
): string {
  if (type === 's') return strings[Number(value)] ?? '';
  if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
  if (type !== 'n' || !Number.isFinite(Number(value))) return unescaped(value);
  const date = new Date(Math.round((Number(value) - dayZero) * 86_400) * 1000);
  if (isDate[Number(style ?? 0)] && !Number.isNaN(date.getTime())) {
    // A workbook's times have no zone.
    return date.toISOString().replace(/(T00:00:00)?\.000Z$/, '');
  }
  // A number is never ambiguous, but the text 1.234 would be: it is a thousand in some countries.
  return /^\d+$/.test(value)
    ? value
    : String(Number(Number(value).toPrecision(15))).replace(/\.\d{3}$/, '$&0');
}
