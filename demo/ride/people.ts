// Simulated riders and drivers: the real apps, with their state in memory.
import { randomInt } from 'node:crypto';
import * as cash from '#core/cash.js';
import type { Attester } from '../../apps/attest/answer.ts';
import { openTill, type Till } from '../../apps/cash/till.ts';
import { openWallet, type Wallet } from '../../apps/cash/wallet.ts';
import type { City, Deps } from '../../apps/ride/deps.ts';
import { type Driver, openDriver } from '../../apps/ride/driver.ts';
import { openRider, type Rider } from '../../apps/ride/rider.ts';
import { quote, type Trip } from '../../apps/ride/trip.ts';
import { memoryShelf, type Shelf } from '../../apps/shared/saved.ts';
import { asRefusal } from '../../protocol/errors.ts';
import type { Fetch } from '../../protocol/remote.ts';
import type { Clock } from '../../protocol/time.ts';

/** An operator whose server is also the bank. */
export interface Town {
  url: string;
  now: Clock;
  fetch: Fetch;
  core: Deps['core'];
  city: City;
  /** Stands in for a bank transfer. */
  credit(account: string, cents: number): Promise<unknown>;
}

export interface Phone<App> {
  app: App;
  shelf: Shelf;
  /** What is on the shelf. */
  texts: Map<string, string>;
  /** It can be replaced, to lose or alter what passes. */
  fetch: Fetch;
  /** Forgets all that the app had not saved. */
  reload(): void;
}

export type RiderPhone = Phone<Rider> & { wallet: Wallet };
export type DriverPhone = Phone<Driver> & { till: Till };

function phoneWith<Parts>(
  town: Town,
  texts: Map<string, string>,
  open: (deps: Deps) => Parts,
): Parts & Omit<Phone<never>, 'app'> {
  const { url, now, core, fetch } = town;
  const shelf = memoryShelf(texts);
  const deps: Deps = {
    core,
    cash,
    shelf,
    now,
    server: url,
    fetch: (...call) => phone.fetch(...call),
  };
  const bare: Omit<Phone<never>, 'app'> = {
    shelf,
    texts,
    fetch,
    reload: () => void Object.assign(phone, open(deps)),
  };
  const phone = Object.assign(bare, open(deps));
  return phone;
}

export function riderPhone(town: Town, texts = new Map<string, string>()): RiderPhone {
  return phoneWith(town, texts, (deps) => ({
    app: openRider(deps),
    wallet: openWallet({ ...deps, core: cash }),
  }));
}

export function driverPhone(
  town: Town,
  texts = new Map<string, string>(),
  attester?: Attester,
): DriverPhone {
  return phoneWith(town, texts, (deps) => {
    const till = openTill({ ...deps, core: cash });
    return { app: openDriver({ ...deps, till, attester }), till };
  });
}

/** Enrolled, with today's passes and `cents` in her wallet. */
export async function newRider(town: Town, cents: number): Promise<RiderPhone> {
  const phone = riderPhone(town);
  await phone.app.join();
  await phone.app.tick();
  if (cents > 0) {
    await town.credit(await phone.wallet.join(town.url), cents);
    await phone.wallet.withdraw(cents);
  }
  return phone;
}

const VEHICLES = ['Grey estate', 'White saloon', 'Blue hatchback', 'Black minivan', 'Red saloon'];

/** Enrolled, and online at this junction if the operator lets her be. */
export async function newDriver(
  town: Town,
  number: number,
  junction: number,
  attester?: Attester,
): Promise<DriverPhone> {
  const phone = driverPhone(town, new Map(), attester);
  const vehicle = VEHICLES[number % VEHICLES.length] as string;
  await phone.app.join({ plate: `CAB ${String(number).padStart(3, '0')}`, vehicle });
  await phone.app.moveTo(...lonLat(town.city, junction));
  await phone.app.setOnline(true);
  await phone.app.tick();
  return phone;
}

export function lonLat(city: City, junction: number): [lon: number, lat: number] {
  const [lon = Number.NaN, lat = Number.NaN] = city.positions().subarray(2 * junction);
  return [lon, lat];
}

export function anyJunction(city: City): number {
  return randomInt(city.info().junctions);
}

export async function anyTrip({ operator }: Rider): Promise<Trip> {
  const service = await operator.service();
  for (let tries = 1; ; tries++) {
    try {
      return quote(service, anyJunction(service.city), anyJunction(service.city));
    } catch (error) {
      if (!asRefusal(error) || tries === 100) throw error;
    }
  }
}

/** Does what her page asks of her, if anything. */
export async function rideAlong({ app, wallet }: RiderPhone): Promise<void> {
  const { ride } = await app.view();
  if (ride?.due) await app.pay(ride.due.bill, await wallet.pay(ride.due.bill, { overpay: true }));
  else if (ride?.code) await app.board();
}

/** Accepts any offer, and arrives at once. */
export async function driveAlong({ app }: DriverPhone): Promise<void> {
  const { offer, ride } = await app.view();
  if (offer) await app.accept();
  if (ride?.step !== 'riding' || !ride.trip) return;
  await app.moveTo(...lonLat((await app.operator.service()).city, ride.trip.destination));
  await app.finish();
}
