// Times as people and cameras write them, for work in which a second matters. Nothing is guessed:
// a time needs its seconds, and a zone of its own or of its file's.
import type { DateOrder } from '../protocol/campaign-file.ts';
import { BadCell, quote } from './cells.ts';
import { readDate } from './dates.ts';

export interface MomentOptions {
  order: DateOrder | null;
  /** For times that name none. */
  zone: TimeZone | null;
}

/** The Unix times at which its clocks show this one: none or two where the clocks change. */
export type TimeZone = (wallSeconds: number) => number[];

const DAY = 86_400;
const CLOCK =
  /^(.+?)(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt|(?:utc|gmt)?([+-])(\d\d?)(?::?(\d\d))?)?$/;
const BASIC = /^(\d{8})t(\d\d)(\d\d)(\d\d)/;
/** Seconds, perhaps with a fraction, or milliseconds. */
const UNIX = /^(\d{10})(?:\d{3}|[.,]\d+)?$/;
/** A spreadsheet's days. Five decimals are needed to tell seconds apart. */
const SERIAL = /^\d{5}[.,](\d{5,})$/;

/** Takes a name such as `America/New_York` or `UTC`, and throws a RangeError for any other. */
export function timeZone(name: string): TimeZone {
  const format = new Intl.DateTimeFormat('en', { timeZone: name, timeZoneName: 'longOffset' });
  // Clocks change on the quarter hour, and asking is slow.
  const offsets = new Map<number, number>();
  function offsetAt(time: number): number {
    const quarter = time - (time % 900);
    let offset = offsets.get(quarter);
    if (offset === undefined) {
      const [, sign, hours, minutes] =
        /([+-])(\d\d):(\d\d)$/.exec(format.format(1000 * quarter)) ?? [];
      offset = offsetOf(sign, hours, minutes);
      offsets.set(quarter, offset);
    }
    return offset;
  }
  return (wall) =>
    [...new Set([offsetAt(wall - DAY), offsetAt(wall + DAY)])]
      .map((offset) => wall - offset)
      .filter((time) => time + offsetAt(time) === wall);
}

function offsetOf(sign = '+', hours = '0', minutes = '0'): number {
  return (sign === '-' ? -60 : 60) * (60 * Number(hours) + Number(minutes));
}

function plain(text: string): string {
  const spaced = text.slice(0, 80).normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
  return spaced.replace(BASIC, '$1t$2:$3:$4');
}

/** Whether a cell has a time of day, and not just a date. */
export function hasClock(text: string): boolean {
  return [CLOCK, UNIX, SERIAL].some((form) => form.test(plain(text)));
}

/** Unix seconds. A fraction is dropped. */
export function readMoment(text: string, { order, zone }: MomentOptions): number {
  const cell = plain(text);
  const unix = UNIX.exec(cell);
  if (unix) return Number(unix[1]);
  const serial = SERIAL.exec(cell);
  if (serial) {
    return inZone(
      text,
      DAY * readDate(cell, order) + Math.round(DAY * Number(`0.${serial[1]}`)),
      zone,
    );
  }

  const [, date, hours, minutes, seconds, half, named, ...offset] = CLOCK.exec(cell) ?? [];
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const isClock = Number(hours) <= (half ? 12 : 23) && Number(minutes) < 60;
  if (!date || !isClock || Number(seconds) > 60 || Math.abs(offsetOf(...offset)) > DAY) {
    throw new BadCell(`${quote(text)} is not a time; write it as 2030-01-31T09:30:00Z`);
  }
  if (!seconds) {
    throw new BadCell(
      `${quote(text)} has no seconds; a spreadsheet may have dropped them on saving`,
    );
  }
  const wall = DAY * readDate(date, order) + 3600 * hour + 60 * Number(minutes) + Number(seconds);
  return named ? wall - offsetOf(...offset) : inZone(text, wall, zone);
}

function inZone(text: string, wall: number, zone: TimeZone | null): number {
  if (!zone) throw new BadCell(`${quote(text)} names no time zone; state the file's`);
  const [time, other] = zone(wall);
  if (time !== undefined && other === undefined) return time;
  throw new BadCell(`${quote(text)} falls in a change of the clocks; add its offset from UTC`);
}
