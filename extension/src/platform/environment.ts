// What the client is given of the browser, in any page or worker.
import type { Platform } from '../../../client/index.ts';
import type { TargetingMode } from '../../../protocol/extension.ts';
import type { Clock } from '../../../protocol/time.ts';
import { clientStorage } from './database.ts';

export function browserPlatform(build: TargetingMode, now: Clock): Platform {
  return {
    storage: clientStorage,
    now,
    build,
    // The server sees send times, and must not be able to work out the choice of ads from them.
    random: () => (crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) / 2 ** 32,
    languages: navigator.languages,
    utcOffset: (time) => -new Date(time).getTimezoneOffset(),
  };
}
