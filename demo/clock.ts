// One clock for a whole local network, which its processes read from a file.
import { renameSync, writeFileSync } from 'node:fs';
import { type Clock, type ClockSetting, readClock } from '../protocol/time.ts';

export interface SharedClock {
  path: string;
  now: Clock;
  /** Jumps to a time, and runs on from there at the same speed. */
  set(time: number): void;
}

/** At speed 0 it moves only when it is set. */
export function shareClock(path: string, time: number, speed: number): SharedClock {
  let setting: ClockSetting;
  function set(at: number): void {
    setting = { at, since: Date.now(), speed };
    // A reader must never find the file half written.
    writeFileSync(`${path}.new`, JSON.stringify(setting));
    renameSync(`${path}.new`, path);
  }
  set(time);
  return { path, now: () => readClock(setting, Date.now()), set };
}
