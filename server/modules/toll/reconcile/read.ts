// The cameras' photos, the receivers' logs and the register of plates.
import { BadCell, quote } from '../../../../host/cells.ts';
import { readDate } from '../../../../host/dates.ts';
import { hasClock, type MomentOptions, readMoment } from '../../../../host/moments.ts';
import { DAY_SECONDS, FrameText, Plate, Seconds } from '../../../../protocol/toll/terms.ts';
import type { GantryRow } from '../../../store/toll/gantries.ts';
import type { Evidence } from './match.ts';
import { type Reading, type RowError, readSheet, type Sheet } from './sheet.ts';

export interface Files {
  photos: string[];
  heard: string[];
  plates: string[];
}

/** What the operator's store has, for rows to be checked against. */
export interface Known {
  gantries: readonly GantryRow[];
  accounts: ReadonlySet<string>;
}

export async function readEvidence(
  files: Files,
  known: Known,
  times: MomentOptions,
): Promise<Evidence & { errors: RowError[] }> {
  const reading: Reading = { ...times, errors: [] };
  const evidence: Evidence = { photos: [], heard: [], unread: [], keepers: [], unreadPlates: [] };
  const gantries = new Map(known.gantries.map((gantry) => [gantry.name, gantry]));

  function readGantry(text: string): GantryRow {
    const gantry = gantries.get(text.toLowerCase());
    if (!gantry) throw new BadCell(`there is no gantry named ${quote(text)}`);
    return gantry;
  }

  function readAccount(text: string): string {
    if (known.accounts.has(text.toLowerCase())) return text.toLowerCase();
    throw new BadCell(`there is no account ${quote(text)}; an account is 64 hex digits`);
  }

  for (const file of files.photos) {
    const sheet = await readSheet(
      file,
      { required: ['time', 'gantry', 'plate'], optional: ['confidence'] },
      reading,
    );
    const readConfidence = confidenceReader(sheet.cells('confidence'));
    for (const { source, get } of sheet.rows) {
      const photo = {
        time: get('time', (text) => readTime(text, sheet)),
        gantry: get('gantry', readGantry),
        plate: get('plate', (text) => (/[\p{L}\p{N}]/u.test(text) ? readPlate(text) : '')),
        confidence: get('confidence', readConfidence),
      };
      if (isWhole(photo)) evidence.photos.push({ ...photo, source });
    }
  }

  for (const file of files.heard) {
    const sheet = await readSheet(file, { required: ['time', 'gantry', 'frame'] }, reading);
    for (const { get } of sheet.rows) {
      const time = get('time', (text) => readTime(text, sheet));
      const row = { time, gantry: get('gantry', readGantry), frame: get('frame', readFrame) };
      if (isWhole(row)) evidence.heard.push(row);
      else evidence.unread.push(row);
    }
  }

  for (const file of files.plates) {
    const sheet = await readSheet(
      file,
      { required: ['plate', 'account'], optional: ['from', 'to'] },
      reading,
    );
    for (const { get } of sheet.rows) {
      const plate = get('plate', (text) => text && readPlate(text));
      // An export of accounts has these, for those whose plate has moved on.
      if (plate === '') continue;
      const account = get('account', readAccount);
      const from = get('from', (text) => (text ? readLimit(text, sheet.times, 0) : 0));
      const until = get('to', (text) => {
        const limit = text ? readLimit(text, sheet.times, 1) : Infinity;
        if (limit > (from ?? 0)) return limit;
        throw new BadCell('it is before "from"');
      });
      const keeper = { plate, account, from, until };
      if (isWhole(keeper)) evidence.keepers.push(keeper);
      else evidence.unreadPlates.push(plate);
    }
  }
  return { ...evidence, errors: reading.errors };
}

function isWhole<T extends object>(row: T): row is { [Key in keyof T]: NonNullable<T[Key]> } & T {
  return Object.values(row).every((value) => value !== undefined);
}

function readTime(text: string, { times, isWorkbook }: Sheet): number {
  // A workbook's midnight arrives as a date alone.
  const isMidnight = isWorkbook && /^\d{4}-\d\d-\d\d$/.test(text);
  const time = readMoment(isMidnight ? `${text}T00:00:00` : text, times);
  if (Seconds.safeParse(time).success) return time;
  throw new BadCell(`${quote(text)} is after the year 2105`);
}

/** A date alone stands for its whole day, in UTC unless a zone was stated. */
function readLimit(text: string, times: MomentOptions, after: 0 | 1): number {
  const zone = times.zone ?? ((wall: number) => [wall]);
  if (hasClock(text)) {
    const withSeconds = text.replace(/(?<=[T\s]\d\d?:\d\d)(?![:\d])/i, ':00');
    return readMoment(withSeconds, { ...times, zone }) + after;
  }
  const midnight = DAY_SECONDS * (readDate(text, times.order) + after);
  // Where clocks skip midnight, the day starts at one.
  return zone(midnight)[0] ?? zone(midnight + 3600)[0] ?? midnight;
}

function readPlate(text: string): string {
  const { data, error } = Plate.safeParse(text);
  if (data === undefined) throw new BadCell(`${quote(text)} ${error?.issues[0]?.message}`);
  return data;
}

/** An empty one shows that the receiver was working. */
function readFrame(cell: string): string {
  // A careful writer of CSV puts a quote before a cell that starts with a plus sign.
  const text = cell.replace(/^'/, '');
  if (FrameText.safeParse(text).success) return text;
  throw new BadCell(`${quote(text)} is not a frame in base64`);
}

/** A camera counts up to 1 or up to 100, and most of its rows show which. */
function confidenceReader(cells: string[] | undefined): (text: string) => number {
  if (!cells) return () => 1;
  const decimal = (text: string): number => Number(text.replace(',', '.'));
  const bare = cells.filter(Boolean).map(decimal).filter(Number.isFinite);
  const scale = 2 * bare.filter((value) => value > 1).length > bare.length ? 100 : 1;
  return (text) => {
    if (text === '') return 0;
    const [, number, percent] =
      /^(\d*[.,]?\d+(?:e[+-]?\d+)?)\s*(%)?$/i.exec(text.slice(0, 40)) ?? [];
    const confidence = decimal(number ?? 'none') / (percent ? 100 : scale);
    if (confidence <= 1) return confidence;
    throw new BadCell(`${quote(text)} is not a number from 0 to ${scale}`);
  };
}
