// The half of the client that makes requests and runs WASM. It uses no extension API, so that it
// can run in a worker.
import loadCore, * as core from '#core/wasm.js';
import { createBackground } from '../../../client/background/index.ts';
import type { Background } from '../../../client/index.ts';
import type { TargetingMode } from '../../../protocol/extension.ts';
import type { Pins } from '../../../protocol/network.ts';
import { type ClockSetting, readClock } from '../../../protocol/time.ts';
import { browserPlatform } from '../platform/environment.ts';

export interface Setup {
  pins: Pins;
  targeting: TargetingMode;
  clock: ClockSetting | null;
}

export type Task = 'tick' | 'sendNow' | 'fetchNow' | 'checkBallot';
export type Result<Name extends Task> = Awaited<ReturnType<Background[Name]>>;

export type Engine = <Name extends Task>(
  setup: Setup,
  name: Name,
  ...args: string[]
) => Promise<Result<Name>>;

let current: { setup: string; client: Background } | undefined;

export const runTask: Engine = async (setup, name, ...args) => {
  const { pins, targeting, clock } = setup;
  if (current?.setup !== JSON.stringify(setup)) {
    await loadCore();
    const now = (): number => (clock ? readClock(clock, Date.now()) : Date.now());
    const platform = browserPlatform(targeting, now);
    const client = createBackground({ ...platform, core, pins, fetch: fetch.bind(self) });
    current = { setup: JSON.stringify(setup), client };
  }
  return Reflect.apply(current.client[name], current.client, args);
};
