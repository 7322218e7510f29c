// What the toll commands share.
import { InvalidArgumentError } from 'commander';
import { Month, monthName, Position } from '../../../../protocol/toll/terms.ts';
import { withModule } from '../../cli/switch.ts';
import { openToll, type Toll } from '../toll.ts';

export function withToll<T>(dir: string, body: (toll: Toll) => Promise<T>): Promise<T> {
  return withModule(dir, 'toll', (context) => body(openToll(context)));
}

/** Units of the currency, with at most six decimals. */
export function amount(text: string): number {
  if (/^-?\d{1,8}(\.\d{1,6})?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It needs an amount such as 12.50.');
}

export function month(text: string): number {
  const parsed = Month.safeParse(
    (Number(text.slice(0, 4)) - 1970) * 12 + Number(text.slice(5)) - 1,
  );
  if (parsed.success && monthName(parsed.data) === text) return parsed.data;
  throw new InvalidArgumentError('It needs a month such as 2030-01.');
}

export function position(text: string): Position {
  const [, lat, lon] = text.match(/^\s*(-?[\d.]+)\s*,\s*(-?[\d.]+)\s*$/) ?? [];
  const parsed = Position.safeParse({ lat: Number(lat), lon: Number(lon) });
  if (parsed.success) return parsed.data;
  throw new InvalidArgumentError('It needs a latitude and a longitude, such as 40.75,-73.99.');
}
