// One trip: a frame each second, from the device's position or along a track. It goes on whichever
// tab is shown, and its path is never stored.
import { useEffect, useState } from 'preact/hooks';
import type { Fix } from '../../../apps/toll/track.ts';
import { toBase64 } from '../../../protocol/bytes.ts';
import { asRefusal } from '../../../protocol/errors.ts';
import { type Position, secondsOf } from '../../../protocol/toll/terms.ts';
import type { Broadcast } from '../../../protocol/toll/transmitter.ts';
import type { Car } from './car.ts';

export interface Trip {
  isRunning: boolean;
  /** The whole track, if there is one. */
  plan: Position[];
  path: Position[];
  frames: number;
  isFreeRoad: boolean;
  /** The frames that no transmitter took. */
  unsent: Broadcast[];
  warning: string | undefined;
  /** The wallet's marks when it began, to count this trip's tokens. */
  usedBefore: Map<string, number>;
}

export interface Trips {
  trip: Trip | null;
  followDevice(): Promise<void>;
  /** A simulated road takes it at many seconds a step. */
  followTrack(fixes: Fix[], isSimulated: boolean): Promise<void>;
  stop(): void;
}

const SIMULATED_STEP = 15;
/** An older fix may be cells behind the car. */
const FIX_MS = 10_000;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export function useTrips(car: Car): Trips {
  const [held] = useState<{ trip: Trip | null }>({ trip: null });
  const [, setRound] = useState(0);
  const redraw = (): void => setRound((round) => round + 1);
  const stop = (): void => {
    if (held.trip) held.trip.isRunning = false;
    redraw();
  };
  useEffect(() => stop, []);

  async function run(plan: Position[], drive: (trip: Trip) => Promise<void>): Promise<void> {
    const { keys } = await car.onTime((wallet) => wallet.view());
    const trip: Trip = {
      ...{ isRunning: true, plan, path: [], frames: 0, isFreeRoad: false, unsent: [] },
      warning: undefined,
      usedBefore: new Map(keys.map(({ kid, used }) => [kid, used])),
    };
    held.trip = trip;
    redraw();
    // A dark screen would stop the frames.
    const awake = await navigator.wakeLock?.request().catch(() => null);
    try {
      await drive(trip);
    } finally {
      trip.isRunning = false;
      redraw();
      await awake?.release();
    }
  }

  async function broadcast(trip: Trip, steps: Omit<Broadcast, 'frame'>[]): Promise<void> {
    const broadcasts: Broadcast[] = [];
    trip.warning = undefined;
    const warn = (error: unknown): undefined => {
      if (!asRefusal(error)) throw error;
      trip.warning = `No frame was sent: ${(error as Error).message}.`;
    };
    for (const { time, position } of steps) {
      const frame = await car.wallet.frame(time, position).catch(warn);
      if (frame) broadcasts.push({ time, position, frame: toBase64(frame) });
      trip.isFreeRoad = frame === null;
      trip.path.push(position);
    }
    if (broadcasts.length > 0 && !(await car.transmit(broadcasts).catch(warn))) {
      trip.unsent.push(...broadcasts);
    }
    trip.frames += broadcasts.length;
    redraw();
  }

  const followDevice = (): Promise<void> =>
    run([], async (trip) => {
      let fix: (Position & { at: number }) | undefined;
      let failure: GeolocationPositionError | undefined;
      const watch = navigator.geolocation.watchPosition(
        ({ coords }) => {
          fix = { lat: coords.latitude, lon: coords.longitude, at: Date.now() };
          failure = undefined;
        },
        (error) => {
          failure = error;
        },
        { enableHighAccuracy: true },
      );
      try {
        for (; trip.isRunning; await sleep(1000 - (car.now() % 1000))) {
          if (failure && failure.code === failure.PERMISSION_DENIED) {
            throw new Error('the browser may not use your location');
          }
          // A car that stands still gets no new fixes, and its last one holds.
          if (fix && (!failure || Date.now() - fix.at < FIX_MS)) {
            const position = { lat: fix.lat, lon: fix.lon };
            await broadcast(trip, [{ time: secondsOf(car.now()), position }]);
          } else {
            trip.warning = 'Waiting for a position.';
            redraw();
          }
        }
      } finally {
        navigator.geolocation.clearWatch(watch);
      }
    });

  const followTrack = (fixes: Fix[], isSimulated: boolean): Promise<void> =>
    run(
      fixes.map(({ position }) => position),
      async (trip) => {
        const start = secondsOf(car.now()) + 1;
        const steps = fixes.map(({ after, position }) => ({ time: start + after, position }));
        while (steps.length > 0 && trip.isRunning) {
          const ahead = steps.findIndex(({ time }) => time > secondsOf(car.now()));
          const due = isSimulated ? SIMULATED_STEP : ahead < 0 ? steps.length : ahead;
          // A frame for a second that has passed is of no use to a gantry.
          if (due > 0) await broadcast(trip, steps.splice(0, due).slice(isSimulated ? 0 : -1));
          await sleep(isSimulated ? 40 : 1000 - (car.now() % 1000));
        }
      },
    );

  return { trip: held.trip, followDevice, followTrack, stop };
}
