import { SIGMAS } from '../protocol/manifest.ts';
import type { Pins } from '../protocol/network.ts';
import type { Config } from './config.ts';

/** What a device of this network must pin. */
export function pinsOf({ name, trustees, privacy }: Config, server: string): Pins {
  const floors = { minBatch: privacy.minBatch, ...SIGMAS[privacy.profile] };
  return { version: 1, name, server, trustees, floors };
}
