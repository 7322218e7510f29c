// Days are UTC, counted from 1970. Every part takes its clock as an argument.
import { z } from 'zod';

/** Milliseconds since 1970. */
export type Clock = () => number;

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Up to the end of the year 9999. */
export const Day = z.int().min(0).max(2_932_896);

export function dayOf(time: number): number {
  return Math.floor(time / DAY_MS);
}

/** `YYYY-MM-DD`. */
export function dateOf(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

/** The day of a `YYYY-MM-DD` date. */
export function dayOfDate(date: string): number {
  return dayOf(Date.parse(date));
}

/** A demo's or a test's clock: it read `at` when real time was `since`. Speed 0 stands still. */
export const ClockSetting = z.object({
  at: z.number(),
  since: z.number(),
  speed: z.number().min(0),
});
export type ClockSetting = z.infer<typeof ClockSetting>;

export function readClock({ at, since, speed }: ClockSetting, realTime: number): number {
  return Math.floor(at + (realTime - since) * speed);
}
