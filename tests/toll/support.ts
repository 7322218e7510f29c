import { memoryShelf } from '../../apps/shared/saved.ts';
import { openPurse } from '../../apps/toll/purse.ts';
import { readTokens } from '../../apps/toll/wallet-state.ts';
import { worldOf } from '../../demo/toll/world.ts';
import { toBase64 } from '../../protocol/bytes.ts';
import { coreKey, liveKey } from '../../protocol/toll/keys.ts';
import { monthOf, monthStart } from '../../protocol/toll/terms.ts';
import { caseFile } from '../../server/modules/toll/cases.ts';
import { core } from '../../server/modules/toll/core.ts';
import { rotateKeys } from '../../server/modules/toll/keys.ts';
import { closeMonth } from '../../server/modules/toll/months.ts';
import { openToll } from '../../server/modules/toll/toll.ts';
import { listCases } from '../../server/store/toll/cases.ts';
import { served, testContext } from '../support/context.ts';

export const PRICE = 50_000;
export const FINE = 100_000_000;
export const HERE = { lat: 40.75, lon: -73.99 };

export const north = (metres) => ({ ...HERE, lat: HERE.lat + metres / 111_195 });

/** An operator in this process, with keys for two months. Tokens come in packs of 12. */
export async function testToll(settings = {}, engine = undefined) {
  const { context, clock } = await testContext(
    { ads: { enabled: false }, toll: { enabled: true, pack: 12, billing: 'billed', ...settings } },
    engine,
  );
  const toll = openToll(context);
  const root = core.newSigningKey();
  await rotateKeys(toll, root, 2);
  const url = await served(context);
  const world = worldOf(toll, url);
  const month = monthOf(toll.seconds());
  const gantries = [];

  async function endMonth() {
    clock.time = (monthStart(month + 1) + 120) * 1000;
  }

  return {
    ...{ context, clock, toll, root, url, month, endMonth },
    car: world.car,
    async gantry(name, position = HERE, options = {}) {
      const gantry = await world.gantry(name, position, { timeoutMs: 30_000, ...options });
      gantries.push(gantry);
      return gantry;
    },
    /** A car with one pack. */
    async driver(plate, options = {}) {
      const car = await world.car(plate, options);
      await car.buy({ packs: 1 });
      return car;
    },
    wait(seconds) {
      clock.time += seconds * 1000;
    },
    /** What a gantry there would take from the car now. */
    async passage(car, position = HERE) {
      return { plate: car.plate, frames: [toBase64(await car.frame(toll.seconds(), position))] };
    },
    async close() {
      await endMonth();
      for (const gantry of gantries) await gantry.sync();
      await closeMonth(toll, month);
    },
    /** After every gantry has uploaded. */
    async cases() {
      for (const gantry of gantries) await gantry.sync();
      const listed = await listCases(toll.store, { limit: 100 });
      return Promise.all(listed.map(({ id }) => caseFile(toll.store, id)));
    },
  };
}

/** A registered driver with one pack, who signs and sends whatever it likes. */
export async function cheatOf(t, plate) {
  const shelf = memoryShelf();
  const car = await t.driver(plate, { shelf });
  const purse = openPurse({ core, shelf, fetch, now: t.context.now, server: t.url });
  const wallet = await purse.state.read();
  const { kid, terms } = liveKey(await t.toll.directory(), t.month, 'standard');
  const [key, holder] = [coreKey(terms), purse.holder(wallet)];
  const tokens = await readTokens(shelf, kid, wallet.holdings[kid].packs[0]);
  return {
    ...{ ...car, kid, key, holder, tokens, call: purse.call },
    frame: (time, at) => core.makeFrame(key, holder, tokens[0].index, tokens[0].proof, time, at),
    items: (some = tokens) => core.refundItems(key, holder, some).map(toBase64),
  };
}
