// The phone's position and screen.
import { useEffect, useState } from 'preact/hooks';
import type { Driver } from '../../../apps/ride/driver.ts';
import { sentence } from '../ride/useApp.ts';

const CHOICE = 'ride-follow';

export interface Following {
  isOn: boolean;
  set(isOn: boolean): void;
  problem: string | undefined;
}

export function useFollowing(driver: Driver): Following {
  const [isOn, setOn] = useState(localStorage.getItem(CHOICE) === 'true');
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    if (!isOn) return setProblem(undefined);
    const watch = navigator.geolocation.watchPosition(
      ({ coords }) =>
        driver.moveTo(coords.longitude, coords.latitude).then(
          () => setProblem(undefined),
          (error) => setProblem(sentence(error.message)),
        ),
      () => setProblem('This browser gave no position. Tap the map instead.'),
      { enableHighAccuracy: true },
    );
    return () => navigator.geolocation.clearWatch(watch);
  }, [driver, isOn]);
  const set = (chosen: boolean): void => {
    localStorage.setItem(CHOICE, String(chosen));
    setOn(chosen);
  };
  return { isOn, set, problem };
}

/** A phone that sleeps answers no requests. The browser lets go whenever the page is hidden. */
export function useScreenOn(isWanted: boolean): void {
  useEffect(() => {
    if (!isWanted) return;
    let held: Promise<WakeLockSentinel | null> | undefined;
    const hold = (): void => {
      if (!document.hidden) held = navigator.wakeLock?.request().catch(() => null);
    };
    hold();
    document.addEventListener('visibilitychange', hold);
    return () => {
      document.removeEventListener('visibilitychange', hold);
      void held?.then((lock) => lock?.release());
    };
  }, [isWanted]);
}
