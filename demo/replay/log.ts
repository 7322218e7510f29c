// Reads an operator's event log: one row for each view, click or conversion.
import { quote } from '../../host/cells.ts';
import { badRow, readRows } from '../../host/rows.ts';
import { Refusal } from '../../protocol/errors.ts';
import { MAX_ADS } from '../../protocol/manifest.ts';
import { dayOf } from '../../protocol/time.ts';

const COLUMNS = { time: ['time'], device: ['device'], ad: ['ad'], event: ['event'] } as const;
const KINDS = ['view', 'click', 'conversion'] as const;
const LOG_LIMITS = { maxBytes: 128 * 2 ** 20, maxRows: 2_000_000 };
/** 2200-01-01. A later time is far more likely to be in milliseconds. */
const LATEST_SECONDS = 7_258_118_400;

export interface LoggedEvent {
  time: number;
  day: number;
  device: string;
  ad: string;
  kind: (typeof KINDS)[number];
}

/** The events in order of time. Any faulty row refuses the whole file. */
export async function readLog(path: string): Promise<LoggedEvent[]> {
  const events: LoggedEvent[] = [];
  const rows = await readRows(path, COLUMNS, LOG_LIMITS);
  const nameOf = firstSpellings();
  rows.each((cells) =>
    events.push(readEvent({ ...cells, device: nameOf(cells.device), ad: nameOf(cells.ad) })),
  );
  if (new Set(events.map(({ ad }) => ad)).size > MAX_ADS) {
    throw new Refusal(
      'too_large',
      `${path} names over ${MAX_ADS} ads, the most that a ballot covers`,
    );
  }
  return events.sort((a, b) => a.time - b.time);
}

/** An accent may be one character or two. Both spell one name, kept as it first appeared. */
function firstSpellings(): (name: string) => string {
  const spellings = new Map<string, string>();
  return (name) => {
    const composed = name.normalize();
    if (!spellings.has(composed)) spellings.set(composed, name);
    return spellings.get(composed) ?? name;
  };
}

function readEvent(cells: Record<keyof typeof COLUMNS, string>): LoggedEvent {
  const [empty] = Object.entries(cells).find(([, cell]) => cell === '') ?? [];
  if (empty) throw badRow(`"${empty}" is empty`);
  const { device, ad, event } = cells;
  const time = readTime(cells.time);
  if (time === null) {
    throw badRow(
      `"time" is ${quote(cells.time)}; use Unix seconds, or ISO 8601 such as 2030-01-31T09:30:00Z, between 1970 and 2199`,
    );
  }
  const kind = KINDS.find((name) => name === event.toLowerCase());
  if (!kind) throw badRow(`"event" is ${quote(event)}; use view, click or conversion`);
  return { time, day: dayOf(time), device, ad, kind };
}

const ISO_TIME =
  /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?)? ?(?:Z|UTC|([+-])(\d\d)(?::?(\d\d))?)?$/i;
const BASIC_ISO_TIME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/i;

/** Milliseconds. A time with no zone is UTC. */
function readTime(text: string): number | null {
  const seconds = /^\d+([.,]\d+)?$/.test(text) ? decimal(text) : isoSeconds(text);
  return seconds !== null && seconds >= 0 && seconds < LATEST_SECONDS
    ? Math.floor(1000 * seconds)
    : null;
}

function isoSeconds(text: string): number | null {
  const match = ISO_TIME.exec(text.replace(BASIC_ISO_TIME, '$1-$2-$3T$4:$5:$6'));
  if (!match) return null;
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match
    .slice(1, 7)
    .map(decimal);
  const [zoneHour = 0, zoneMinute = 0] = match.slice(8).map(decimal);
  // Date.UTC would quietly turn 30 February into March.
  const date = new Date(Date.UTC(year, month - 1, day));
  if (date.getUTCFullYear() !== year || date.getUTCMonth() !== month - 1) return null;
  if (hour > 23 || minute > 59 || second >= 61 || zoneHour > 23 || zoneMinute > 59) return null;
  const zone = (match[7] === '-' ? -1 : 1) * (60 * zoneHour + zoneMinute);
  return date.getTime() / 1000 + 60 * (60 * hour + minute - zone) + second;
}

function decimal(text: string | undefined): number {
  return Number(text?.replace(',', '.') ?? 0);
}
