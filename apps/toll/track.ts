// Reads a GPX file as the positions of a car, one a second.
import { SaxesParser } from 'saxes';
import { Refusal } from '../../protocol/errors.ts';
import { metresBetween } from '../../protocol/geography.ts';
import { DAY_SECONDS, Position } from '../../protocol/toll/terms.ts';

export interface Fix {
  /** Seconds since the start of the track. */
  after: number;
  position: Position;
}

interface Point {
  position: Position;
  /** Unix seconds. */
  time: number | undefined;
  line: number;
  startsSegment: boolean;
}

export const MAX_TRACK_BYTES = 16 * 2 ** 20;
/** For points with no time: 50 km/h. */
const PLANNED_SPEED = 50 / 3.6;
/** A longer gap between two points is a stop with the engine off. */
const PARKED_SECONDS = 300;

/** The file's tracks, or else its routes. Nothing is sent between segments or while parked. */
export function readTrack(bytes: Uint8Array, name: string): Fix[] {
  if (bytes.length > MAX_TRACK_BYTES) {
    throw new Refusal('too_large', `${name} is over the limit of ${MAX_TRACK_BYTES} bytes`);
  }
  const [first, ...rest] = readPoints(bytes, name);
  if (!first) throw new Refusal('bad_request', `${name} has no track or route points`);

  const fixes: Fix[] = [{ after: 0, position: first.position }];
  let [from, elapsed] = [first, 0];
  for (const to of rest) {
    const seconds =
      from.time === undefined || to.time === undefined
        ? metresBetween(from.position, to.position) / PLANNED_SPEED
        : to.time - from.time;
    if (seconds < 0) {
      throw new Refusal('bad_request', `${name} line ${to.line}: the time goes backwards`);
    }
    if (elapsed + seconds > DAY_SECONDS) {
      throw new Refusal(
        'too_large',
        `${name} line ${to.line}: the track lasts over a day; split it`,
      );
    }
    const isParked = to.startsSegment || (to.time !== undefined && seconds > PARKED_SECONDS);
    for (let after = Math.floor(elapsed) + 1; after <= elapsed + seconds && !isParked; after++) {
      fixes.push({ after, position: between(from, to, (after - elapsed) / seconds) });
    }
    const arrival = Math.floor(elapsed + seconds);
    if (isParked && arrival > elapsed) fixes.push({ after: arrival, position: to.position });
    [from, elapsed] = [to, elapsed + seconds];
  }
  return fixes;
}

function between({ position: from }: Point, { position: to }: Point, share: number): Position {
  const wrap = (degrees: number): number => degrees - 360 * Math.round(degrees / 360);
  return {
    lat: from.lat + (to.lat - from.lat) * share,
    lon: wrap(from.lon + wrap(to.lon - from.lon) * share),
  };
}

function readPoints(bytes: Uint8Array, name: string): Point[] {
  const found: Record<'trkpt' | 'rtept', Point[]> = { trkpt: [], rtept: [] };
  const parser = new SaxesParser();
  const path: string[] = [];
  let point: Point | undefined;
  let startsSegment = false;
  const refuse = (fault: string): never => {
    throw new Refusal('bad_encoding', `${name} line ${parser.line}: ${fault}`);
  };

  parser.on('error', ({ message }) => refuse(`not GPX: ${message.replace(/^\d+:\d+: /, '')}`));
  parser.on('opentag', ({ name: qualified, attributes }) => {
    const tag = qualified.replace(/^.*:/, '');
    if (path.push(tag) === 1 && tag !== 'gpx') refuse('not GPX: it does not start with <gpx>');
    if (tag === 'trkseg' || tag === 'rte') startsSegment = true;
    if (tag !== 'trkpt' && tag !== 'rtept') return;
    const [lat, lon] = [attributes.lat, attributes.lon].map((text) => Number(text?.trim() || 'x'));
    const position = Position.safeParse({ lat, lon }).data ?? refuse('a bad "lat" or "lon"');
    point = { position, time: undefined, line: parser.line, startsSegment };
    found[tag].push(point);
    startsSegment = false;
  });
  parser.on('text', (text) => {
    if (!point || path.at(-1) !== 'time' || !Object.hasOwn(found, path.at(-2) ?? '')) return;
    // GPX times are UTC, whether or not they say so.
    point.time = Date.parse(text.trim().replace(/T[\d:.]+$/, '$&Z')) / 1000;
    if (Number.isNaN(point.time)) refuse('a <time> that is not ISO 8601');
  });
  parser.on('closetag', () => void path.pop());

  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  parser.write(new TextDecoder(encoding).decode(bytes).trimStart()).close();
  return found.trkpt.length > 0 ? found.trkpt : found.rtept;
}
