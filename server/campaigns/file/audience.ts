// The cells that say who sees an ad. What cannot be honoured is an error, never a wider audience.

import { BadCell, quote } from '../../../host/cells.ts';
import { columnKey } from '../../../host/table.ts';
import type { Targeting } from '../../../protocol/catalog.ts';
import { INVISIBLE } from './draft.ts';

type Schedule = NonNullable<Targeting['schedule']>;

const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const EVERYONE = ['all', 'any', 'alllanguages', 'allcountries', 'allcountriesandterritories'];
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
/** Codes that Unicode names but that are no country of a device. */
const NOT_COUNTRIES = ['EU', 'EZ', 'QO', 'UN', 'XA', 'XB', 'ZZ'];

/** The distinct items of a list, in order. */
export function readList(
  text: string,
  limit: number,
  readItem: (item: string) => string,
  separator = /[;\n]/,
): string[] {
  const items = text.split(separator).filter((item) => item.trim() !== '');
  const list = [...new Set(items.map((item) => readItem(item.trim())))];
  if (list.length === 0) throw new BadCell('lists nothing; name an item, or leave the cell blank');
  if (list.length > limit) throw new BadCell(`lists ${list.length} items; keep at most ${limit}`);
  return list;
}

/** Two-letter codes, by code and by English name. */
function codeTable(type: 'language' | 'region'): Map<string, string> {
  const names = new Intl.DisplayNames('en', { type, fallback: 'none' });
  const table = new Map<string, string>();
  for (const pair of LETTERS.flatMap((first) => LETTERS.map((second) => first + second))) {
    const locale = new Intl.Locale(type === 'language' ? pair : `und-${pair}`);
    const code = (type === 'language' ? locale.language : locale.region) ?? '';
    const name = code && !NOT_COUNTRIES.includes(code) && names.of(code);
    if (name) table.set(pair, code).set(columnKey(name.replace('&', 'and')), code);
  }
  return table;
}

let languages: Map<string, string> | undefined;
let countries: Map<string, string> | undefined;

/** Null for `All`. */
export function readLanguages(text: string): string[] | null {
  if (EVERYONE.includes(columnKey(text))) return null;
  const readItem = (item: string): string => {
    languages ??= codeTable('language').set('fil', 'fil');
    const code = languages.get(columnKey(item));
    if (code) return code;
    const base = languages.get(columnKey(item.split(/[-_(]/)[0] ?? ''));
    throw new BadCell(
      base
        ? `${quote(item)} is narrower than a language; write "${base}", and list countries apart`
        : `${quote(item)} is not a language; use an ISO 639 code such as "en"`,
    );
  };
  return readList(text, 256, readItem, /[;,\n]/);
}

/** Null for `All`. */
export function readCountries(text: string): string[] | null {
  if (EVERYONE.includes(columnKey(text))) return null;
  const readItem = (item: string): string => {
    countries ??= codeTable('region').set('usa', 'US').set('turkey', 'TR');
    const code = countries.get(columnKey(item.replace('&', 'and')));
    if (code) return code;
    throw new BadCell(
      /^\d+$/.test(item)
        ? `${quote(item)} is a vendor's location id; replace it with an ISO country code such as "DE"`
        : `${quote(item)} is not a country; use an ISO 3166 code such as "DE"`,
    );
  };
  // A comma lists codes. In a name it marks a place inside a country: "Georgia, United States".
  return readList(text, 256, readItem, /^\w\w(\s*,\s*\w\w)+$/.test(text) ? /,/ : /[;\n]/);
}

export function readKeywords(text: string): string[] {
  return readList(text, 200, (item) => {
    if (item.startsWith('-')) {
      throw new BadCell(`${quote(item)} is a negative keyword, which devices lack; remove it`);
    }
    const keyword = item
      .toLowerCase()
      .replace(/[[\]"+\s]+/g, ' ')
      .trim();
    if (INVISIBLE.test(keyword)) {
      throw new BadCell('holds an invisible control character; type the keywords again');
    }
    if (keyword && keyword.length <= 80) return keyword;
    throw new BadCell(`${quote(item)} is not a keyword; use 1 to 80 characters`);
  });
}

const WINDOW =
  /^\(?([a-z]{3,})(?: ?- ?([a-z]{3,}))? ?\[?(\d\d?):(\d\d) ?[-–] ?(\d\d?):(\d\d)\]?\)?$/;

/** `Mon-Fri 08:00-17:00; Sat 10:00-14:00`, or `(Monday[08:00-17:00])`. */
export function readSchedule(text: string): Schedule {
  const schedule = readList(text, 49, String).flatMap((item) => {
    const [, firstName, lastName = firstName, ...clock] = item.toLowerCase().match(WINDOW) ?? [];
    const [first = -1, last = -1] = [firstName, lastName].map((name) =>
      WEEKDAYS.findIndex((weekday) => name && weekday.toLowerCase().startsWith(name)),
    );
    const [fromHour = 0, fromMinute = 0, toHour = 0, toMinute = 0] = clock.map(Number);
    const from = fromHour * 60 + fromMinute;
    const to = toHour * 60 + toMinute || 1440;
    if (first < 0 || last < 0 || fromMinute > 59 || toMinute > 59 || to > 1440) {
      throw new BadCell(`${quote(item)} is not a time window; write "Mon-Fri 08:00-17:00"`);
    }
    if (from >= to) throw new BadCell(`${quote(item)} ends before it starts; split it at 24:00`);
    const length = ((last - first + 7) % 7) + 1;
    return Array.from({ length }, (_, step) => ({ weekday: (first + step) % 7, from, to }));
  });
  if (schedule.length > 49) throw new BadCell(`has ${schedule.length} windows; keep at most 49`);
  return schedule;
}

export function writeSchedule(schedule: Schedule): string {
  const clock = (minutes: number): string =>
    [Math.floor(minutes / 60), minutes % 60].map((part) => `${part}`.padStart(2, '0')).join(':');
  return schedule
    .map(({ weekday, from, to }) => `${WEEKDAYS[weekday]?.slice(0, 3)} ${clock(from)}-${clock(to)}`)
    .join('; ');
}
