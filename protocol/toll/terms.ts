// What every party of a toll system speaks of: schemes, months, price classes, keys and plates.
import { z } from 'zod';
import { base64 } from '../bytes.ts';

export const Scheme = z.enum(['spot', 'basic', 'timed']);
export type Scheme = z.infer<typeof Scheme>;
export const Suite = z.enum(['voprf', 'bls', 'rsa2048', 'rsa3072']);
export type Suite = z.infer<typeof Suite>;

/** Unix seconds, as far as a frame can hold them. */
export const Seconds = z.int().min(0).max(0xffff_ffff);
export const DAY_SECONDS = 86_400;

export function secondsOf(time: number): number {
  return Math.floor(time / 1000);
}

/** UTC months, counted from January 1970. */
export const Month = z.int().min(0).max(1631);

/** `refunding` follows the closing. Once a month is `settled`, its heard tokens are erased. */
export const MonthState = z.enum(['open', 'refunding', 'settled']);
export type MonthState = z.infer<typeof MonthState>;

export function monthOf(seconds: number): number {
  const date = new Date(seconds * 1000);
  return (date.getUTCFullYear() - 1970) * 12 + date.getUTCMonth();
}

export function monthStart(month: number): number {
  return Date.UTC(1970, month) / 1000;
}

/** `YYYY-MM`. */
export function monthName(month: number): string {
  return new Date(Date.UTC(1970, month)).toISOString().slice(0, 7);
}

export function timeName(seconds: number): string {
  return new Date(seconds * 1000).toISOString().replace('.000', '');
}

/** Of a gantry or a price class. */
export const Name = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,31}$/, 'needs up to 32 lower-case letters, digits and hyphens');

const Latitude = z.number().min(-90).max(90);
const Longitude = z.number().min(-180).max(180);
export const Position = z.object({ lat: Latitude, lon: Longitude });
export type Position = z.infer<typeof Position>;

/** A polygon's corners, each as longitude and latitude, as in GeoJSON. */
export const Area = z
  .array(z.tuple([Longitude, Latitude]))
  .min(3)
  .max(2000);
export type Area = z.infer<typeof Area>;

/** Where a price class applies. The first that holds the car counts; no area means everywhere. */
export const Zone = z.object({ name: Name, area: Area.optional() });
export type Zone = z.infer<typeof Zone>;

/** Most tokens in one request, to issue or to refund. */
export const MAX_TOKENS = 1000;
const MAX_FRAME_BYTES = 595;
export const FrameText = base64(MAX_FRAME_BYTES);
export const ItemText = base64(480);

/** Without case, spaces or punctuation: `ab-12 cd` is `AB12CD`. */
export function normalisePlate(plate: string): string {
  return plate
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export const Plate = z
  .string()
  .max(64)
  .transform(normalisePlate)
  .pipe(z.string().min(1, 'needs a letter or a digit').max(16, 'has over 16 letters and digits'));
