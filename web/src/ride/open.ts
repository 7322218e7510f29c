// The browser's side of what the apps are given.
import * as cash from '#core/wasm-cash.js';
import * as core from '#core/wasm-ride.js';
import type { Deps } from '../../../apps/ride/deps.ts';
import { loadCash } from '../shared/cash/open.ts';
import { browserShelf } from '../shared/shelf.ts';
import './map.css';
import './ride.css';

export function loadCores(): Promise<unknown> {
  return Promise.all([core.default(), loadCash()]);
}

export const pageDeps: Deps = {
  core,
  cash,
  shelf: browserShelf,
  fetch: (url, init) => fetch(url, init),
  now: Date.now,
  server: location.origin,
};

export function currentPosition(): Promise<GeolocationCoordinates> {
  return new Promise((resolve, reject) =>
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => resolve(coords),
      () => reject(new Error('this browser gave no position; tap the map instead')),
      { enableHighAccuracy: true, timeout: 15_000 },
    ),
  );
}
