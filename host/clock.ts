// The clock of a process: the system's, unless a demo or a test shares another through a file.
import { readFileSync } from 'node:fs';
import { type Clock, type ClockSetting, readClock } from '../protocol/time.ts';

export const CLOCK_FILE_VARIABLE = 'BLINDTAB_CLOCK_FILE';

/** The shared setting, read afresh, or null on the system's clock. */
export function clockSetting(): ClockSetting | null {
  const path = process.env[CLOCK_FILE_VARIABLE];
  return path ? JSON.parse(readFileSync(path, 'utf8')) : null;
}

export const processClock: Clock = () => {
  const setting = clockSetting();
  return setting ? readClock(setting, Date.now()) : Date.now();
};
