import * as core from '#core/ride.js';
import { quote } from '../../apps/ride/trip.ts';
import { driveAlong, newDriver, newRider, rideAlong } from '../../demo/ride/people.ts';
import { demoCity, setUpTown, townAt, townConfig } from '../../demo/ride/town.ts';
import { fromUtf8 } from '../../protocol/bytes.ts';
import { armor, unarmor } from '../../protocol/cash/armor.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { served, testContext } from '../support/context.ts';
import { riverPlaces } from './places.ts';

export const city = demoCity();
export const places = riverPlaces(city);
export const WALLET = 4000;

export async function listening(context) {
  return townAt(await served(context), context, city);
}

export async function testTown({ engine = undefined, settings = {}, ...terms } = {}) {
  const { context, clock } = await testContext(townConfig(settings), engine);
  await setUpTown(context, { city, ...terms });
  return { ...(await listening(context)), context, clock };
}

export async function testTrip({ app }) {
  return quote(await app.operator.service(), places.pickup, places.destination);
}

export async function request(rider) {
  await rider.app.request(await testTrip(rider));
}

/** A rider who has asked for a ride, and the driver who is nearest by road. */
export async function pair(town, { rider: riderCore = core, driver: driverCore = core } = {}) {
  const rider = await newRider({ ...town, core: riderCore }, WALLET);
  const driver = await newDriver({ ...town, core: driverCore }, 1, places.along);
  await request(rider);
  return { rider, driver };
}

export const act = (phone) => (phone.wallet ? rideAlong(phone) : driveAlong(phone));
export const isOver = async ({ app }) => (await app.view()).outcome !== null;
export const isAt =
  (step) =>
  async ({ app }) =>
    (await app.view()).ride?.step === step;

/** Each phone ticks and does as its page asks, until the first one gets where `until` says. */
export async function play(phones, until = isOver) {
  for (let round = 0; round < 40; round++) {
    for (const phone of phones) {
      await phone.app.tick();
      if (await until(phones[0])) return phones[0].app.view();
      await act(phone);
    }
  }
  throw new Error(`stuck at ${JSON.stringify((await phones[0].app.view()).ride)}`);
}

/** Ticks only: nobody presses anything. */
export async function idle(phones, rounds = 2) {
  for (let round = 0; round < rounds; round++) for (const { app } of phones) await app.tick();
}

export async function savedState({ shelf, wallet }) {
  return JSON.parse(await shelf.get(wallet ? 'ride-rider' : 'ride-driver'));
}

/** A core whose parts can be replaced while its app runs. */
export function changeableCore() {
  const its = { ...core };
  return { its, become: (other = core) => Object.assign(its, other) };
}

/** The core of an app that changes its messages of one type before it seals them. */
export function altering(type, alter) {
  return {
    ...core,
    sealMessage(channel, counter, text) {
      const message = JSON.parse(fromUtf8(text));
      const sent = message.type === type ? { ...message, ...alter(message) } : message;
      return core.sealMessage(channel, counter, encodeJson(sent));
    },
  };
}

/** The same payment, well formed, but for one bit of its last coin's answer. */
export function withBadCoin(payment) {
  const bytes = unarmor('payment', payment);
  return armor('payment', bytes.with(-20, bytes.at(-20) ^ 1));
}
