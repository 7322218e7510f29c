// What every part of the client is given in place of a browser or Node.
import type { Clock } from '../../protocol/time.ts';
import type { Backup, Storage } from '../store/storage.ts';

/** Uniform in [0, 1). It picks ads and send times; keys and blinds come from the core. */
export type Random = () => number;

/** `contextual` chooses by country, language and time alone, and keeps no profile. */
export type Build = 'learned' | 'contextual';

export interface Platform {
  storage: Storage;
  now: Clock;
  random: Random;
  build: Build;
  /** The person's languages, best first, as in `navigator.languages`. */
  languages: readonly string[];
  /** Minutes by which local time is ahead of UTC at that time. The default is 0. */
  utcOffset?: (time: number) => number;
  backup?: Backup;
}
