// `blindtab demo ride`: an operator and a bank in a generated city, with simulated people in it.

import { setTimeout as sleep } from 'node:timers/promises';
import { printJson } from '../../host/process.ts';
import { formatCents } from '../../protocol/cash/amounts.ts';
import { isPassing } from '../../protocol/remote.ts';
import type { Mode } from '../../protocol/ride/terms.ts';
import type { Context } from '../../server/context.ts';
import { welcomeAccounts } from '../cash/bank.ts';
import { startModuleServer } from '../module-server.ts';
import {
  anyJunction,
  anyTrip,
  type DriverPhone,
  driveAlong,
  newDriver,
  newRider,
  rideAlong,
  type Town,
} from './people.ts';
import { demoCity, setUpTown, townAt, townConfig } from './town.ts';

export interface DemoOptions {
  port: number;
  mode: Mode;
  drivers: number;
  once?: boolean;
  json?: boolean;
}

const WALLET_CENTS = 5000;
/** How long a simulated trip lasts, and how long the simulated rider rests between two. */
const TRIP_MS = 5000;
const REST_MS = 30_000;

interface Stage {
  town: Town;
  say(line: string): void;
  /** Waits for a moment, or for as long as is given. Under `--once` nobody dawdles. */
  pause(ms?: number): Promise<void>;
}

export async function runRideDemo(options: DemoOptions, interrupted: AbortSignal): Promise<void> {
  const { port, mode, once, json } = options;
  const city = demoCity();
  const server = await startModuleServer({
    port,
    config: () => townConfig(),
    prepare: (context) => setUpTown(context, { city, mode }),
  });
  const over = new AbortController();
  const signal = AbortSignal.any([interrupted, over.signal]);
  const stage: Stage = {
    town: townAt(server.url, server.context, city),
    say: (line) => (json ? console.error : console.log)(line),
    pause: (ms = 500) => sleep(once ? 50 : ms, undefined, { signal }),
  };
  const running: Promise<unknown>[] = [];
  try {
    const drivers: DriverPhone[] = [];
    while (drivers.length < options.drivers) {
      drivers.push(await newDriver(stage.town, drivers.length + 1, anyJunction(city)));
    }
    running.push(...drivers.map((phone) => drive(stage, phone)));
    stage.say(
      `${drivers.length} simulated drivers are online in ${city.info().name}, in ${mode} mode.`,
    );
    if (once) {
      const ride = await Promise.race([takeRide(stage), ...(running as Promise<never>[])]);
      if (json) printJson(ride);
      if (ride.outcome !== 'paid') process.exitCode = 1;
      return;
    }
    stage.say(
      `Ride:   ${server.url}/rider/\nDrive:  ${server.url}/driver/  (a simulated rider calls now and then)`,
    );
    stage.say('Every new wallet is given money. Ctrl-C ends the demo.\n');
    running.push(fundNewAccounts(stage, server.context), keepRiding(stage));
    await Promise.race(running);
  } finally {
    over.abort();
    await Promise.allSettled(running);
    await server.stop();
  }
}

function shrugOff(error: unknown): void {
  if (!isPassing(error)) throw error;
}

async function drive({ say, pause }: Stage, phone: DriverPhone): Promise<never> {
  for (let last: string | undefined; ; await pause()) {
    await phone.app.tick().catch(shrugOff);
    const { account, ride } = await phone.app.view();
    if (ride?.step !== last) {
      if (ride?.code)
        say(`${account?.car?.plate} is at the pickup, and shows the code ${ride.code}.`);
      if (ride?.step === 'riding') await pause(TRIP_MS);
      if (!ride) await phone.till.deposit().catch(shrugOff);
    }
    last = ride?.step;
    await driveAlong(phone);
  }
}

async function fundNewAccounts({ pause }: Stage, context: Context): Promise<never> {
  for (; ; await pause()) await welcomeAccounts(context, 4 * WALLET_CENTS);
}

async function keepRiding(stage: Stage): Promise<never> {
  for (;;) {
    await stage.pause(REST_MS);
    await takeRide(stage);
  }
}

async function takeRide({
  town,
  say,
  pause,
}: Stage): Promise<{ outcome: string; plate: string | null; metres: number; fare: number }> {
  const phone = await newRider(town, WALLET_CENTS);
  const trip = await anyTrip(phone.app);
  const { metres, fare } = trip;
  say(`A simulated rider asks for a trip of ${metres} m, at ${formatCents(fare)}.`);
  await phone.app.request(trip);
  for (let plate: string | null = null; ; await pause()) {
    await phone.app.tick().catch(shrugOff);
    const { ride, outcome } = await phone.app.view();
    if (outcome) {
      say(
        outcome.kind === 'paid'
          ? `She has paid ${plate}, and holds a receipt.`
          : 'She got no ride.',
      );
      return { outcome: outcome.kind, plate, metres, fare };
    }
    if (ride?.driver && ride.driver.car.plate !== plate) {
      plate = ride.driver.car.plate;
      say(`She picks ${plate}, about ${Math.round(ride.driver.metres)} m away.`);
    }
    if (ride?.code) {
      say(`Her screen shows the code ${ride.code}.`);
      await pause(TRIP_MS);
    }
    await rideAlong(phone);
  }
}
