import { dayOf, HOUR_MS } from '../../protocol/time.ts';
import type { Status } from '../api/tab.ts';
import type { Network } from '../store/network.ts';
import { isPaused, type Preferences } from '../store/preferences.ts';

const CONFIRMATION_MS = 48 * HOUR_MS;

export function adState(
  preferences: Preferences,
  network: Network | null,
  now: number,
): Status['ads'] {
  if (preferences.consent !== 'yes') return 'off';
  if (isPaused(preferences, now)) return 'paused';
  if (!network) return 'starting';
  // A confirmation far in the future means that the clock was set back.
  const confirmed = Math.abs(now - network.confirmedAt) < CONFIRMATION_MS;
  return confirmed && dayOf(now) <= network.lastDay ? 'on' : 'stale';
}

/** A stale catalog stops paid ads. The operator's own go on until it expires. */
export function mayShow(
  ad: { house?: boolean | undefined },
  state: Status['ads'],
  network: Network,
  now: number,
): boolean {
  return (
    state === 'on' || (state === 'stale' && ad.house === true && dayOf(now) <= network.lastDay)
  );
}
