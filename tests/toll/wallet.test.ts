import { describe, expect, it } from 'vitest';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { readTrack } from '../../apps/toll/track.ts';
import { createWallet } from '../../apps/toll/wallet.ts';
import { copyOf } from '../../demo/cash/bank.ts';
import { fromBase64, toBase64, toUtf8 } from '../../protocol/bytes.ts';
import { LINK } from '../../protocol/key-directory.ts';
import { remote } from '../../protocol/remote.ts';
import { signDocument } from '../../protocol/signed.ts';
import { STATEMENT, Statement } from '../../protocol/toll/driver.ts';
import { coreKey, liveKey } from '../../protocol/toll/keys.ts';
import { TOLL_ROUTES } from '../../protocol/toll/routes.ts';
import { invite } from '../../server/modules/toll/accounts.ts';
import { takings } from '../../server/modules/toll/cash.ts';
import { core } from '../../server/modules/toll/core.ts';
import { testIssuer } from '../attest/support.ts';
import { testBank } from '../cash/support.ts';
import { refused } from '../support/refused.ts';
import { HERE, north, PRICE, testToll } from './support.ts';

const walletAt = (t, deps = {}) =>
  createWallet({ core, shelf: memoryShelf(), fetch, now: t.context.now, server: t.url, ...deps });

/** A `fetch` whose replies from one route pass through `alter`. */
const altering = (route, alter) => async (url, init) => {
  const response = await fetch(url, init);
  return url.endsWith(route) && response.ok
    ? Response.json(await alter(await response.json(), init))
    : response;
};

describe('a failure', () => {
  it('at any step of a month costs the driver nothing', async () => {
    const t = await testToll({ scheme: 'basic' });
    const disk = memoryShelf();
    const drivers = [];
    // Each driver's device dies once: before or after its nth request or write.
    for (let fatal = 0; drivers.length === 0 || drivers.at(-1).steps > fatal - 1; fatal++) {
      const driver = { steps: 0, fatal, plate: `P${fatal}` };
      const step = () => {
        if (driver.steps++ === driver.fatal)
          throw Object.assign(new Error('died'), { code: 'conflict' });
      };
      const between =
        (work) =>
        async (...given) => {
          step();
          const result = await work(...given);
          step();
          return result;
        };
      const named = (name) => `${driver.plate} ${name}`;
      const shelf = {
        get: (name) => disk.get(named(name)),
        put: between((name, text) => disk.put(named(name), text)),
        lock: (name, work) => disk.lock(named(name), work),
      };
      const onlyPosts = (url, init) => (init.body ? between(fetch) : fetch)(url, init);
      driver.open = () => walletAt(t, { shelf, fetch: onlyPosts });
      driver.again = (work) => work(driver.open()).catch(() => work(driver.open()));
      const code = await invite(t.toll, driver.plate);
      await driver.again((wallet) => wallet.register(driver.plate, code));
      await driver.again((wallet) => wallet.buy());
      await driver.again((wallet) => wallet.frame(t.toll.seconds(), HERE));
      drivers.push(driver);
    }
    await t.close();
    expect(drivers.length).toBeGreaterThan(20);
    for (const [index, driver] of drivers.entries()) {
      Object.assign(driver, { steps: 0, fatal: index });
      await driver.again((wallet) => wallet.refund());
      driver.fatal = -1;
      const { balance, holdings } = await driver.open().statement();
      expect([balance, holdings[0].issued - holdings[0].refunded], driver.plate).toEqual([
        -PRICE,
        1,
      ]);
    }
  });

  it('of the server in the middle of a sale or a refund changes nothing', async () => {
    const t = await testToll({ scheme: 'basic' });
    // The ledger is the last thing that each writes.
    const failing = async (work) => {
      await t.toll.store.schema.alterTable('toll_ledger').renameTo('gone').execute();
      t.context.log.level = 'silent';
      await expect(work()).rejects.toEqual(refused('internal'));
      await t.toll.store.schema.alterTable('gone').renameTo('toll_ledger').execute();
    };
    let isBroken = false;
    const car = await t.car('CAR', {
      fetch: async (url, init) => {
        if (!isBroken || !/issue$|refund$/.test(url)) return fetch(url, init);
        isBroken = false;
        await failing(() => remote(fetch, url).bytes(url, 1e6, init.body));
        throw Object.assign(new Error('died'), { code: 'conflict' });
      },
    });
    isBroken = true;
    await expect(car.buy()).rejects.toThrow('died');
    expect(await car.statement()).toMatchObject({ balance: 0, holdings: [] });
    await car.refresh();
    expect(await car.statement()).toMatchObject({ balance: -12 * PRICE });
    await t.close();
    isBroken = true;
    await expect(car.refund()).rejects.toThrow('died');
    expect((await car.statement()).holdings).toMatchObject([{ refunded: null }]);
    expect(await car.refund()).toMatchObject([{ refunded: 12 }]);
  });

  it('that lasts past the month still ends in the refund of a pack that never came', async () => {
    const t = await testToll();
    let isLost = true;
    const lose = (reply) => (isLost ? {} : reply);
    const car = await t.car('CAR', { fetch: altering('/issue', lose) });
    await expect(car.buy()).rejects.toEqual(refused('bad_reply'));
    await t.close();
    isLost = false;
    expect(await car.refund()).toMatchObject([{ refunded: 12 }]);
  });
});

describe('a wallet', () => {
  it('refuses tokens signed under a key that is not listed', async () => {
    const t = await testToll({ scheme: 'basic' });
    const { terms } = liveKey(await t.toll.directory(), t.month, 'standard');
    const { secret, publicKey } = core.newCurveKey('voprf');
    const tagging = altering('/issue', (_reply, { body }) => {
      const request = fromBase64(JSON.parse(JSON.parse(Buffer.from(body)).body).request);
      const { reply } = core.signRequest({ ...coreKey(terms), publicKey }, secret, 'any', request);
      return { reply: toBase64(reply) };
    });
    const car = await t.car('CAR', { fetch: tagging });
    await expect(car.buy()).rejects.toEqual(refused('bad_proof'));
    await expect(car.frame(t.toll.seconds(), HERE)).rejects.toEqual(refused('no_tokens'));
  });

  it('stops for good on a forked directory, and keeps both', async () => {
    const t = await testToll();
    let isForked = false;
    const forking = altering('/keys', (chain) => {
      const link = JSON.parse(chain.links[0].body);
      link.add[0].publicKey = toBase64(core.newCurveKey('voprf').publicKey);
      return isForked ? { version: 1, links: [signDocument(core, LINK, link, t.root)] } : chain;
    });
    const car = await t.driver('CAR', { fetch: forking });
    isForked = true;
    await expect(car.buy()).rejects.toEqual(refused('forked_directory'));
    isForked = false;
    await expect(car.buy()).rejects.toEqual(refused('forked_directory'));
    const { chain, fork } = await car.directory.state();
    expect(fork.links[0].body).not.toBe(chain.links[0].body);
  });

  it('signs no two frames that conflict, however its position and clock jump', async () => {
    const t = await testToll();
    const car = await t.driver('CAR');
    const key = coreKey((await car.view()).keys[0].terms);
    const start = t.toll.seconds();
    const frames = [];
    const refusals = new Set();
    for (let step = 0; step < 120; step++) {
      const at = north(50 * step + (step % 7 === 6 ? 300 * (step % 11) : 0));
      await car.frame(start + step - (step % 13 === 12 ? 9 : 0), at).then(
        (frame) => frames.push(frame),
        ({ code }) => refusals.add(code),
      );
    }
    expect([...refusals]).toEqual(['unsafe_frame']);
    expect(frames.length).toBeGreaterThan(90);
    const found = frames.flatMap((one) => frames.map((other) => core.conflict(key, one, other)));
    expect(new Set(found)).toEqual(new Set(['none']));
    await car.frame(start + 300, HERE);
    await expect(car.frame(start + 299, HERE)).rejects.toEqual(refused('unsafe_frame'));
  });

  it('pays the class of the area that it is in, and nothing on a free road', async () => {
    const box = (south, top) => [
      [-75, south],
      [-73, south],
      [-73, top],
      [-75, top],
    ];
    const classes = [
      { name: 'centre', price: 0.2, area: box(40.7, 40.8) },
      { name: 'ring', price: 0.05, area: box(40.6, 40.9) },
    ];
    const t = await testToll({ scheme: 'basic', classes });
    const ring = await t.gantry('ring', north(10_000), { priceClass: 'ring' });
    const car = await t.driver('CAR');
    await expect(t.passage(car, north(10_000))).rejects.toEqual(refused('no_tokens'));
    await car.buy({ priceClass: 'ring' });
    expect(await ring.pass(await t.passage(car, north(10_000)))).toBe('ok');
    expect(await car.frame(t.toll.seconds(), north(50_000))).toBeNull();
    await t.passage(car, HERE);
    await t.close();
    await car.refund();
    expect((await car.statement()).balance).toBe(-250_000);
  });

  it.each([
    ['basic', 5],
    ['timed', 1],
  ])('restored from a backup of %s is never accused', async (scheme, counted) => {
    const t = await testToll({ scheme });
    const gantry = await t.gantry('bridge');
    const lost = await t.driver('CAR');
    const backup = await lost.backup();
    await lost.buy({ packs: 1 });
    for (let minute = 0; minute < 4; minute++) {
      await gantry.pass(await t.passage(lost));
      t.wait(60);
    }
    const found = { ...walletAt(t), plate: 'CAR' };
    await found.restore(backup);
    await expect(found.restore(backup)).rejects.toEqual(refused('conflict'));
    // The lost wallet may have signed with this slot's only token.
    if (scheme === 'timed') await expect(t.passage(found)).rejects.toEqual(refused('no_tokens'));
    t.wait(60);
    expect(await gantry.pass(await t.passage(found))).toBe('ok');
    await t.close();
    // By its own clock the month is not over, whatever the operator says.
    t.wait(-300);
    expect(await found.refund()).toEqual([]);
    t.wait(300);
    // The pack that was bought after the backup comes back too.
    expect(await found.refund()).toMatchObject([{ refunded: 24 - counted - 1, fined: 0 }]);
  });
});

describe('an account', () => {
  it("needs the plate's own code, once, and only its key speaks for it", async () => {
    const t = await testToll();
    const [first, second] = [walletAt(t), walletAt(t)];
    const code = await invite(t.toll, 'AB1');
    await expect(first.register('AB1')).rejects.toEqual(refused('bad_invitation'));
    await expect(first.register('AB2', code)).rejects.toEqual(refused('bad_invitation'));
    await expect(first.statement()).rejects.toEqual(refused('unauthorized'));
    const { account } = await first.register('ab-1', code.toUpperCase());
    await expect(second.register('AB1', code)).rejects.toEqual(refused('bad_invitation'));

    const time = t.toll.seconds();
    const forged = signDocument(core, STATEMENT.kind, { version: 1, time }, core.newSigningKey());
    forged.signatures[0].key = account;
    const server = remote(fetch, t.url);
    await expect(server.post(STATEMENT.path, forged, Statement)).rejects.toEqual(
      refused('bad_signature'),
    );
    const late = walletAt(t, { now: () => t.context.now() - 601_000 });
    await expect(late.register('AB3')).rejects.toEqual(refused('stale_request'));
    for (const path of [TOLL_ROUTES.overview, TOLL_ROUTES.cases, TOLL_ROUTES.closeMonth]) {
      await expect(server.get(path, Statement)).rejects.toEqual(refused('unauthorized'));
    }

    await second.register('AB1', await invite(t.toll, 'AB1'));
    await expect(first.buy()).rejects.toThrow('the plate has moved');
  });

  it('buys no more than the limit, and only for this month and the next', async () => {
    const t = await testToll({ scheme: 'basic', maxTokens: 20, registration: 'open' });
    const car = walletAt(t);
    await car.register('CAR');
    await expect(walletAt(t).register('CAR')).rejects.toEqual(refused('conflict'));
    await expect(car.buy({ packs: 2 })).rejects.toEqual(refused('forbidden'));
    t.wait(-86_400);
    await expect(car.buy({ month: t.month + 1 })).rejects.toEqual(refused('too_early'));
    await t.endMonth();
    await expect(car.buy({ month: t.month })).rejects.toEqual(refused('month_closed'));
    expect(await car.buy()).toBe(12);
  });

  it('is paid into with cash, once for each payment, and never with spent coins', async () => {
    const bank = await testBank();
    const settings = {
      scheme: 'basic',
      billing: 'prepaid',
      bank: { url: bank.url, id: bank.keys.bank },
    };
    const t = await testToll(settings);
    const disk = new Map();
    const cash = await bank.wallet(64, { shelf: memoryShelf(disk) });
    const clone = copyOf(bank, disk);
    let isLost = true;
    const lose = (reply) => (isLost ? Promise.reject(new Error('lost')) : reply);
    const [car, other] = [
      await t.car('CAR', { fetch: altering('/pay', lose) }),
      await t.car('OTHER'),
    ];
    await expect(car.buy()).rejects.toEqual(refused('low_balance'));

    const bill = await car.bill(64);
    const payment = await cash.pay(bill);
    await expect(other.pay(payment)).rejects.toEqual(refused('not_found'));
    await expect(car.pay(payment)).rejects.toEqual(refused('unreachable'));
    isLost = false;
    await car.refresh();
    expect((await car.view()).bill).toBeNull();
    expect(await car.buy()).toBe(12);
    expect((await car.pay(payment)).balance).toBe(40_000);
    await expect(car.pay(await (await bank.wallet(64)).pay(bill))).rejects.toEqual(
      refused('conflict'),
    );

    await expect(other.pay(await clone.pay(await other.bill(64)))).rejects.toEqual(
      refused('token_spent'),
    );
    expect((await other.statement()).balance).toBe(0);
    expect((await takings(t.toll)).balance).toBe(64);
  });

  it('needs a vehicle of its own, where the operator asks for one', async () => {
    const issuer = await testIssuer();
    const t = await testToll({ vehicles: issuer.setting });
    const { attester, revoke } = await issuer.vehicle();
    await expect(t.driver('NONE')).rejects.toEqual(refused('attestation_required'));
    const car = await t.driver('FIRST', { attester });
    await expect(t.driver('SECOND', { attester })).rejects.toEqual(refused('vehicle_taken'));
    expect(await car.buy({ packs: 1 })).toBe(12);
    await revoke();
    await expect(car.buy({ packs: 1 })).rejects.toEqual(refused('vehicle_revoked'));
  });
});

describe('a GPX file', () => {
  const read = (inside) => readTrack(toUtf8(`\ufeff<gpx>\n${inside}</gpx>`), 'trip.gpx');
  const point = (lat, time, lon = 8) =>
    `<trkpt lon='${lon}' lat="${lat}"><ele>1</ele><time>2030-01-01T${time}</time></trkpt>\n`;
  const track = (...segments) =>
    `<trk>${segments.map((one) => `<trkseg>${one}</trkseg>`).join('')}</trk>`;

  it('gives a position each second, and none while the car is parked', () => {
    const first =
      point(50, '08:00:00') + point(50.002, '09:00:02+01:00') + point(50.002, '08:10:00Z');
    const fixes = read(track(first, point(51, '08:10:30.000Z') + point(51, '08:10:31Z')));
    expect(fixes.map(({ after }) => after)).toEqual([0, 1, 2, 600, 630, 631]);
    expect(fixes[1].position.lat).toBeCloseTo(50.001, 6);
    const across = read(track(point(0, '08:00:00', 179.9999) + point(0, '08:00:02', -179.9999)));
    expect(Math.abs(across[1].position.lon)).toBeCloseTo(180, 6);
  });

  it('drives a route with no times at 50 km/h', () => {
    expect(read('<rte><rtept lat="50" lon="8"/><rtept lat="50.009" lon="8"/></rte>')).toHaveLength(
      73,
    );
  });

  it.each([
    [track(point(91, '08:00:00')), 'line 2: a bad "lat"'],
    [track(point(50, '08:00:00') + point(50, 'noon')), 'line 3: a <time>'],
    [track(point(50, '08:00:01') + point(50, '08:00:00')), 'line 3: the time goes backwards'],
    ['<rte><rtept lat="0" lon="0"/><rtept lat="50" lon="8"/></rte>', 'lasts over a day'],
    ['<wpt lat="1" lon="1"/>', 'has no track or route points'],
    ['<trk>', 'not GPX'],
  ])('names what is wrong: %#', (inside, message) => {
    expect(() => read(inside)).toThrow(message);
  });
});
