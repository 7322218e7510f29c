// Dates as people write them. 01/02/2030 is read only if the file shows which part is the day.
import type { DateOrder } from '../protocol/campaign-file.ts';
import { DAY_MS, dateOf } from '../protocol/time.ts';
import { BadCell, quote } from './cells.ts';

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );
const TIME =
  /(?:t|,? (?:at )?)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const YEAR_FIRST = /^(\d{4})[-/. ](\d{1,2})[-/. ](\d{1,2})$|^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d{1,2})(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,})\.?,?[-/ ]?(\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^([a-z]{3,})\.?[-/ ](\d{1,2})(?:st|nd|rd|th)?,?[-/ ](\d{4}|\d\d)$/;
/** A spreadsheet's number for 1970-01-01. */
const SERIAL_OF_DAY_ZERO = 25_569;

function bare(text: string): string {
  return text
    .slice(0, 80)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(TIME, '')
    .replace(WEEKDAY, '');
}

/** The order that these dates prove, or null if they prove none or both. */
export function dateOrderOf(texts: Iterable<string>): DateOrder | null {
  const proven = new Set<DateOrder>();
  for (const text of texts) {
    const [, first, , second] = bare(text).match(YEAR_LAST) ?? [];
    if (Number(first) > 12 && Number(second) <= 12) proven.add('dmy');
    if (Number(second) > 12 && Number(first) <= 12) proven.add('mdy');
  }
  return proven.size === 1 ? ([...proven][0] ?? null) : null;
}

/** The day that a cell names. A time of day is dropped. */
export function readDate(text: string, order: DateOrder | null): number {
  const date = bare(text);
  if (/^\d{5}(?:[.,]\d+)?$/.test(date)) {
    const [year, month, day] = dateOf(Number(date.slice(0, 5)) - SERIAL_OF_DAY_ZERO).split('-');
    return calendarDay(text, year, month, day);
  }
  let parts = date.match(YEAR_FIRST);
  if (parts) return calendarDay(text, ...parts.slice(1).filter(Boolean));
  parts = date.match(DAY_THEN_NAME);
  if (parts) return calendarDay(text, parts[3], monthNumber(parts[2]), parts[1]);
  parts = date.match(NAME_THEN_DAY);
  if (parts) return calendarDay(text, parts[3], monthNumber(parts[1]), parts[2]);

  const [, first, mark, second, year] = date.match(YEAR_LAST) ?? [];
  if (!year) throw new BadCell(`${quote(text)} is not a date; write it as YYYY-MM-DD`);
  // Nobody puts the month first between dots.
  const known = order ?? dateOrderOf([text]) ?? (mark === '.' ? 'dmy' : null);
  if (known === 'mdy') return calendarDay(text, year, first, second);
  const dayFirst = calendarDay(text, year, second, first);
  if (known === 'dmy' || Number(first) === Number(second)) return dayFirst;
  const monthFirst = calendarDay(text, year, first, second);
  throw new BadCell(
    `${quote(text)} is ambiguous: it could be ${dateOf(dayFirst)} or ${dateOf(monthFirst)}; write the one you mean, or state the file's date order`,
  );
}

function monthNumber(name = ''): string {
  return String(1 + MONTHS.findIndex((month) => month.startsWith(name)));
}

function calendarDay(text: string, year = '', month = '', day = ''): number {
  const fullYear = Number(year) + (year.length === 2 ? 2000 : 0);
  const date = new Date(Date.UTC(fullYear, Number(month) - 1, Number(day)));
  const exists = date.getUTCMonth() + 1 === Number(month) && date.getUTCDate() === Number(day);
  if (!exists || fullYear < 2000) {
    throw new BadCell(`${quote(text)} is not a day in 2000 or later; write it as YYYY-MM-DD`);
  }
  return date.getTime() / DAY_MS;
}
