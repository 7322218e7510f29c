// Whole rides between the real apps and a real server, on a network that loses replies.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { City } from '#core/ride.js';
import type { Trip } from '../../apps/ride/trip.ts';
import { isPassing } from '../../protocol/remote.ts';
import { DAILY_TICKETS, type Mode } from '../../protocol/ride/terms.ts';
import { DAY_MS, dayOf } from '../../protocol/time.ts';
import { closeContext, createNetworkFolder, openContext } from '../../server/context.ts';
import { serve } from '../../server/serve.ts';
import {
  anyJunction,
  anyTrip,
  type DriverPhone,
  driveAlong,
  newDriver,
  newRider,
  type RiderPhone,
  rideAlong,
  type Town,
} from './people.ts';
import { setUpTown, townAt, townConfig } from './town.ts';

export interface Simulation {
  city: City;
  mode: Mode;
  riders: number;
  drivers: number;
  /** The percentage of replies that are lost. Each loss also reloads the app. */
  loss: number;
}

export interface Result {
  /** Riders who hold a receipt, and those who ran out of passes or time. */
  completed: number;
  unserved: number;
  requests: number;
  /** How often a driver was seen with two riders at once. */
  doubleBooked: number;
  lostReplies: number;
  /** In cents: the completed rides' fares, what left the wallets, and what the bank gave drivers. */
  fares: number;
  paid: number;
  deposited: number;
}

/** On the simulation's clock, every app ticks once in this time. */
const ROUND_MS = 250;
const MAX_ROUNDS = 2400;
const WALLET_CENTS = 20_000;
/** A rider who found nobody waits about as long as a ride takes here. */
const WAIT_ROUNDS = 12;

export async function simulate(options: Simulation, signal?: AbortSignal): Promise<Result> {
  const dir = await mkdtemp(join(tmpdir(), 'blindtab-'));
  const undo: (() => Promise<unknown>)[] = [() => rm(dir, { recursive: true, force: true })];
  try {
    const clock = { time: (dayOf(Date.now()) + 0.5) * DAY_MS };
    await createNetworkFolder(dir, { version: 1, listen: { port: 0 }, ...townConfig() });
    const context = await openContext(dir, () => clock.time);
    undo.push(() => closeContext(context));
    await setUpTown(context, { city: options.city, mode: options.mode });
    const server = await serve(context, { jobs: false });
    undo.push(server.close);
    return await runRides(townAt(server.url, context, options.city), options, () => {
      signal?.throwIfAborted();
      clock.time += ROUND_MS;
    });
  } finally {
    for (const step of undo.reverse()) await step();
  }
}

async function runRides(town: Town, options: Simulation, endRound: () => void): Promise<Result> {
  const result: Result = {
    completed: 0,
    unserved: 0,
    requests: 0,
    doubleBooked: 0,
    lostReplies: 0,
    fares: 0,
    paid: 0,
    deposited: 0,
  };
  const drivers: DriverPhone[] = [];
  const riders: { phone: RiderPhone; trip: Trip; requests: number; nextRound: number }[] = [];
  while (drivers.length < options.drivers) {
    drivers.push(await newDriver(town, drivers.length + 1, anyJunction(town.city)));
  }
  while (riders.length < options.riders) {
    const phone = await newRider(town, WALLET_CENTS);
    riders.push({ phone, trip: await anyTrip(phone.app), requests: 0, nextRound: 0 });
  }
  const phones = [...drivers, ...riders.map(({ phone }) => phone)];
  for (const phone of phones) {
    phone.fetch = async (url, init) => {
      const response = await fetch(url, init);
      if (100 * Math.random() >= options.loss) return response;
      await response.arrayBuffer();
      result.lostReplies++;
      throw new TypeError('the reply was lost');
    };
  }

  async function turn(phone: RiderPhone | DriverPhone, act: () => Promise<void>): Promise<void> {
    try {
      await act();
      await phone.app.tick();
    } catch (error) {
      if (!isPassing(error)) throw error;
      phone.reload();
    }
  }

  const waiting = new Set(riders);
  for (let round = 0; waiting.size > 0 && round < MAX_ROUNDS; round++, endRound()) {
    const plates: string[] = [];
    for (const rider of waiting) {
      const { ride, outcome } = await rider.phone.app.view();
      if (ride?.driver && ['boarding', 'riding', 'rest'].includes(ride.step))
        plates.push(ride.driver.car.plate);
      if (outcome?.kind === 'paid') {
        result.completed++;
        result.fares += rider.trip.fare;
      }
      if (outcome?.kind === 'paid' || (!ride && rider.requests === DAILY_TICKETS.rider))
        waiting.delete(rider);
    }
    result.doubleBooked += plates.length - new Set(plates).size;

    const riding = [...waiting].map((rider) =>
      turn(rider.phone, async () => {
        if ((await rider.phone.app.view()).ride) return rideAlong(rider.phone);
        if (round < rider.nextRound) return;
        await rider.phone.app.request(rider.trip);
        rider.requests++;
        rider.nextRound = round + WAIT_ROUNDS;
      }),
    );
    await Promise.all([...riding, ...drivers.map((phone) => turn(phone, () => driveAlong(phone)))]);
  }

  for (const phone of phones) phone.fetch = fetch;
  for (const { phone, requests } of riders) {
    result.requests += requests;
    result.paid += WALLET_CENTS - ((await phone.wallet.view())?.cash ?? 0);
  }
  for (const { till } of drivers) result.deposited += (await till.deposit()).credited;
  return { ...result, unserved: options.riders - result.completed };
}
