import { describe, expect, it } from 'vitest';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { openPurse } from '../../apps/toll/purse.ts';
import { readTokens } from '../../apps/toll/wallet-state.ts';
import { fromBase64, toBase64, toHex } from '../../protocol/bytes.ts';
import { remote } from '../../protocol/remote.ts';
import { signDocument } from '../../protocol/signed.ts';
import { ISSUE, REFUND, RETURN } from '../../protocol/toll/driver.ts';
import { BATCH, BatchReceipt, LIVE_CHECK, Verdicts } from '../../protocol/toll/gantry.ts';
import { coreKey, liveKey } from '../../protocol/toll/keys.ts';
import { TOLL_ROUTES } from '../../protocol/toll/routes.ts';
import { findAccount } from '../../server/modules/toll/accounts.ts';
import { decide } from '../../server/modules/toll/cases.ts';
import { core } from '../../server/modules/toll/core.ts';
import { issue } from '../../server/modules/toll/issue.ts';
import { revokeKey, rotateKeys } from '../../server/modules/toll/keys.ts';
import { advanceMonths, closeMonth } from '../../server/modules/toll/months.ts';
import { overviewOf } from '../../server/modules/toll/overview.ts';
import { withDump } from '../../server/store/dump.ts';
import { retireGantry } from '../../server/store/toll/gantries.ts';
import { eraseHeard, findHeard, insertHeard } from '../../server/store/toll/heard.ts';
import { ENGINES, replicaOf, served, testContext } from '../support/context.ts';
import { refused } from '../support/refused.ts';
import { FINE, HERE, north, PRICE, testToll } from './support.ts';

/** A registered driver with one pack, who signs and sends whatever it likes. */
async function cheatOf(t, plate) {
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

async function rowsOf(store) {
  const rows = [];
  await withDump(store, async ({ pages }) => {
    for await (const page of pages) rows.push(...page.rows.map((row) => [page.table, row]));
  });
  return rows;
}

describe.each([
  ['timed', 'voprf', 'sqlite'],
  ['basic', 'voprf', 'postgres'],
  ['basic', 'bls', 'sqlite'],
  ['spot', 'rsa2048', 'postgres'],
])('an honest month of %s with %s on %s', (scheme, suite, engine) => {
  it('bills the slots driven', async () => {
    const t = await testToll({ scheme, suite }, engine);
    const recorded = [];
    const gantry = await t.gantry('bridge', HERE, { record: (one) => void recorded.push(one) });
    const car = await t.driver('AB 123');
    const outcomes = [];
    const times = [];
    for (const seconds of [0, 10, 300, 600]) {
      t.wait(seconds);
      times.push(t.toll.seconds());
      outcomes.push(await gantry.pass(await t.passage(car)));
    }
    expect(new Set(outcomes)).toEqual(new Set([scheme === 'spot' ? 'recorded' : 'ok']));
    expect(recorded).toHaveLength(scheme === 'spot' ? 4 : 0);
    expect(await car.refund()).toEqual([]);

    await t.close();
    expect(await car.refund()).toMatchObject([{ refunded: 9, amount: 9 * PRICE, fined: 0 }]);
    expect(await car.refund()).toEqual([]);
    expect(await car.statement()).toMatchObject({ balance: -3 * PRICE, cases: [] });
    expect((await overviewOf(t.toll)).months.at(-1)).toMatchObject({
      heard: 3,
      revenue: 3 * PRICE,
    });

    // The tables that name the driver are not those that know of travel.
    const naming = (await rowsOf(t.toll.store)).filter(([, row]) =>
      Object.values(row).some((value) =>
        [car.plate, car.account, Buffer.from(car.account, 'hex')].some((name) =>
          Buffer.from(value instanceof Uint8Array ? value : String(value)).includes(name),
        ),
      ),
    );
    const tables = ['toll_accounts', 'toll_ledger', 'toll_holdings', 'toll_requests'];
    expect(new Set(naming.map(([table]) => table))).toEqual(
      new Set(scheme === 'spot' ? [...tables, 'toll_owners'] : tables),
    );
    const values = naming.flatMap(([, row]) => Object.values(row));
    expect(values.filter((value) => [...times, 'bridge'].includes(value))).toEqual([]);

    t.wait(60 * 86_400);
    await advanceMonths(t.toll);
    const left = new Set((await rowsOf(t.toll.store)).map(([table]) => table));
    for (const table of ['heard', 'frames', 'requests', 'owners', 'returns']) {
      expect(left).not.toContain(`toll_${table}`);
    }
  });
});

describe.each(ENGINES)('on %s', (engine) => {
  it('catches a silent car, a reused token and a refunded one, with evidence', async () => {
    const t = await testToll({ scheme: 'basic' }, engine);
    const gantry = await t.gantry('bridge');
    const [silent, reuser, refunder] = [
      await t.driver('SILENT'),
      await cheatOf(t, 'REUSER'),
      await cheatOf(t, 'REFUNDER'),
    ];
    const photo = toBase64(new Uint8Array([0xff, 0xd8, 1]));
    expect(await gantry.pass({ plate: 'silent', photo, frames: [] })).toBe('silent');
    expect(await gantry.pass(await t.passage(refunder))).toBe('ok');
    expect(await gantry.pass(await t.passage(reuser))).toBe('ok');
    t.wait(60);
    expect(await gantry.pass(await t.passage(reuser))).toBe('conflict');

    await t.close();
    const { kid, key } = refunder;
    await refunder.call(RETURN, { kid, restart: true, items: refunder.items() });
    const refund = { issued: 12, refunded: 11, amount: 11 * PRICE, fined: 1, fine: FINE };
    expect(await refunder.call(REFUND, { kid, returned: 12 })).toEqual(refund);
    expect(await refunder.call(REFUND, { kid, returned: 12 })).toEqual(refund);
    await expect(refunder.call(RETURN, { kid, restart: true, items: [] })).rejects.toEqual(
      refused('conflict'),
    );

    const cases = await t.cases();
    expect(cases).toMatchObject([
      { kind: 'refund', account: refunder.account, state: 'fined', fine: FINE },
      { kind: 'conflict', account: reuser.account, state: 'fined', gantry: 'bridge' },
      { kind: 'silent', account: silent.account, state: 'fined', photo },
    ]);
    const [[{ item, frame }], [{ first, second }]] = cases.map(({ exhibits }) => exhibits);
    expect(core.checkEvidence(key, fromBase64(first), fromBase64(second))).toBe('two_slots');
    expect(
      core.checkRefundEvidence(key, refunder.account, fromBase64(item), fromBase64(frame)),
    ).toBe(true);
    expect((await refunder.statement()).balance).toBe(-FINE - PRICE);

    const { id } = cases[2];
    await expect(reuser.dispute(id, 'Not mine')).rejects.toEqual(refused('not_found'));
    expect((await silent.dispute(id, 'On a tow truck')).cases).toMatchObject([
      { state: 'disputed' },
    ]);
    expect(await decide(t.toll, id, { state: 'dismissed' })).toMatchObject({
      plate: null,
      photo: null,
    });
    expect(await decide(t.toll, cases[1].id, { state: 'dismissed' })).toMatchObject({
      time: Date.parse('2030-01-01') / 1000,
      gantry: null,
      exhibits: [],
    });
    await expect(decide(t.toll, id, { state: 'dismissed' })).rejects.toEqual(refused('conflict'));
    expect((await silent.statement()).balance).toBe(-12 * PRICE);
  });

  it('gives `ok` to one of 50 conflicting frames that race on two servers', async () => {
    const t = await testToll({ scheme: 'basic' }, engine);
    const { identity } = await t.gantry('bridge');
    const cheat = await cheatOf(t, 'CHEAT');
    // Two SQLite connections in one thread would wait for each other.
    const other = engine === 'sqlite' ? t.url : await served(await replicaOf(t.context));
    const answers = await Promise.all(
      Array.from({ length: 50 }, (_, slot) => {
        const time = t.toll.seconds() - 60 * slot;
        const sightings = [{ time, lane: 0, frames: [toBase64(cheat.frame(time, HERE))] }];
        const secret = Buffer.from(identity.secret, 'hex');
        const signed = signDocument(core, LIVE_CHECK, { version: 1, sightings }, secret);
        return remote(fetch, slot % 2 ? other : t.url).post(TOLL_ROUTES.check, signed, Verdicts);
      }),
    );
    const verdicts = answers.map(({ verdicts }) => verdicts[0]).sort();
    expect(verdicts).toEqual([...Array(49).fill('conflict'), 'ok']);
  });

  it('tells apart tokens whose ids start alike', async () => {
    const { store } = (await testContext({}, engine)).context;
    const token = (name, start) => ({
      id: new Uint8Array([...start, name]),
      heard: { gantry: 0xffff, lane: name, packed: new Uint8Array([name, name]) },
      recognise: ({ packed, lane }) => (packed[0] === name ? lane : undefined),
    });
    // The last tag of the month, whose successor is the first.
    const [last, first] = [Array(6).fill(0xff), Array(6).fill(0)];
    const [a, b, c, d] = [token(1, last), token(2, last), token(3, first), token(4, last)];
    expect(await insertHeard(store, 720, 1, [a, b, b, a])).toEqual([undefined, undefined, 2, 1]);
    expect(await insertHeard(store, 720, 2, [c, b])).toEqual([undefined, 2]);
    expect(await insertHeard(store, 721, 1, [a])).toEqual([undefined]);
    expect(await findHeard(store, 720, [d, c, b, a])).toEqual([undefined, 3, 2, 1]);
    await eraseHeard(store, 720);
    expect(await findHeard(store, 720, [a, b, c])).toEqual([undefined, undefined, undefined]);
    expect(await findHeard(store, 721, [a])).toEqual([1]);
  });

  it('sells each pack once, and none on credit to a prepaid account', async () => {
    const t = await testToll({ scheme: 'basic', billing: 'prepaid' }, engine);
    const shelf = memoryShelf();
    const car = await t.car('CAR', { shelf, balance: 24 * PRICE });
    const purse = openPurse({ core, shelf, fetch, now: t.context.now, server: t.url });
    const { kid, terms } = liveKey(await t.toll.directory(), t.month, 'standard');
    const holder = purse.holder(await purse.state.read());
    const order = (id, first = id, count = 12) => {
      const request = toBase64(core.requestTokens(coreKey(terms), holder, first, count));
      return purse.call(ISSUE, { kid, id, request });
    };
    const buyer = await findAccount(t.toll.store, 'CAR');
    const request = toBase64(core.requestTokens(coreKey(terms), holder, 0, 12));
    const replies = await Promise.all(
      [1, 2, 3].map(() => issue(t.toll, buyer, { kid, id: 0, request }).then(toBase64)),
    );
    expect(new Set([...replies, (await order(0)).reply]).size).toBe(1);
    await expect(order(0, 12)).rejects.toEqual(refused('conflict'));
    await expect(order(12, 12, 13)).rejects.toEqual(refused('bad_token_request'));
    const raced = await Promise.allSettled([order(12), order(24), order(36)]);
    expect(raced.map(({ reason }) => reason?.code).sort()).toEqual([
      'low_balance',
      'low_balance',
      undefined,
    ]);
    expect(await car.statement()).toMatchObject({ balance: 0, holdings: [{ issued: 24 }] });
  });
});

describe('an honest car', () => {
  it('is clean at two gantries in one slot, and when its frames are replayed', async () => {
    const t = await testToll();
    const [near, next, far] = [
      await t.gantry('near'),
      await t.gantry('next', north(1500)),
      await t.gantry('far', north(30_000)),
    ];
    const car = await t.driver('HONEST');
    const { frames } = await t.passage(car);
    expect(await far.pass({ plate: 'THIEF', frames })).toBe('invalid');
    expect(await near.pass({ plate: 'HONEST', frames })).toBe('ok');
    expect(await near.pass({ plate: 'THIEF', lane: 1, frames })).toBe('review');
    const beside = await t.gantry('beside');
    expect(await beside.pass({ plate: 'HONEST', lane: 1, frames })).toBe('ok');
    t.wait(3);
    expect(await near.pass({ ...(await t.passage(car)), lane: 1 })).toBe('ok');
    t.wait(57);
    expect(await near.pass({ plate: 'THIEF', frames })).toBe('invalid');
    const own = await t.passage(car, north(1500));
    expect(await next.pass({ ...own, frames: ['AAAA', ...frames, ...own.frames] })).toBe('ok');

    const cases = await t.cases();
    expect(cases.map(({ plate, kind, state }) => `${plate} ${kind} ${state}`).sort()).toEqual([
      'THIEF invalid fined',
      'THIEF invalid fined',
      'THIEF lanes review',
    ]);
    expect((await car.statement()).cases).toEqual([]);
  });

  it('is not crowded out by a flood of false tokens', async () => {
    const t = await testToll({ scheme: 'basic' });
    const gantry = await t.gantry('bridge');
    const [car, { kid, key, holder, tokens }] = [await t.driver('CAR'), await cheatOf(t, 'JAMMER')];
    const flood = Array.from({ length: 63 }, (_, index) =>
      toBase64(core.makeFrame(key, holder, 100 + index, tokens[0].proof, t.toll.seconds(), HERE)),
    );
    const { frames } = await t.passage(car);
    expect(await gantry.pass({ plate: 'CAR', frames: [...flood, ...frames] })).toBe('ok');
    expect(await gantry.pass({ plate: 'JAMMER', frames: flood })).toBe('invalid');

    // The receiver's list is full, and the car's own frame is not on it.
    await gantry.pass({ plate: 'FULL', frames: [...flood, 'AAAA'] });
    // The gantry has not seen the car's new key.
    await revokeKey(t.toll, t.root, kid);
    await car.buy({ packs: 1 });
    const renewed = await t.passage(car);
    const junk = flood.slice(0, 9).map((frame) => frame.slice(0, 44));
    expect(await gantry.pass({ ...renewed, frames: [...junk, ...renewed.frames] })).toBe('invalid');
    await gantry.pass({ ...renewed, frames: [flood[0], ...renewed.frames] });
    const cases = (await t.cases()).map(({ plate, state }) => `${plate} ${state}`);
    expect(cases.sort()).toEqual(['FULL review', 'JAMMER fined']);
  });

  it("is not fined unseen when the gantry's clock drifts or its receiver is down", async () => {
    const t = await testToll({ scheme: 'basic' });
    const gantry = await t.gantry('bridge');
    const cheat = await cheatOf(t, 'CAR');
    const { frames } = await t.passage(cheat);
    const time = t.toll.seconds();
    await gantry.pass({ plate: 'DRIFT', time: time + 30, frames });
    await gantry.pass({ plate: 'REPLAY', time: time + 31, frames });
    await gantry.pass({ plate: 'DOWN', receiverDown: true, frames: [] });
    cheat.tokens[0].proof = cheat.tokens[1].proof;
    await gantry.pass({ ...(await t.passage(cheat)), plate: 'FORGED', time: time + 3 });
    const cases = (await t.cases()).map(({ plate, state }) => `${plate} ${state}`);
    expect(cases.sort()).toEqual(['DOWN review', 'DRIFT review', 'FORGED fined', 'REPLAY fined']);
  });

  it('is not photographed when the operator does not answer, and its token is reported later', async () => {
    const t = await testToll({ scheme: 'basic' });
    const flaky = (url, init) =>
      url.endsWith('/check')
        ? new Promise((_, reject) => init.signal.addEventListener('abort', reject))
        : fetch(url, init);
    const gantry = await t.gantry('bridge', HERE, { fetch: flaky, timeoutMs: 20 });
    expect(await gantry.pass(await t.passage(await t.driver('CAR')))).toBe('unchecked');
    expect(await t.cases()).toEqual([]);
    expect((await overviewOf(t.toll)).months[0]).toMatchObject({ heard: 1, lost: 0 });
  });

  it('is not fined unseen for a revoked key or a doubtful plate', async () => {
    const t = await testToll();
    const gantry = await t.gantry('bridge');
    const car = await t.driver('CAR');
    const { kid, key, holder, call } = await cheatOf(t, 'OTHER');
    await revokeKey(t.toll, t.root, kid);
    const request = toBase64(core.requestTokens(key, holder, 0, 12));
    await expect(call(ISSUE, { kid, id: 0, request })).rejects.toEqual(refused('forbidden'));
    expect(await gantry.pass(await t.passage(car))).toBe('invalid');
    await gantry.pass({ plate: 'CAR', confidence: 0.5, frames: [] });
    await gantry.pass({ frames: [] });
    const cases = await t.cases();
    expect(cases.map(({ state }) => state)).toEqual(['review', 'review', 'review']);
    await car.buy({ packs: 1 });
    expect(await gantry.pass(await t.passage(car))).toBe('ok');

    const { id } = cases.find(({ kind }) => kind === 'invalid');
    await expect(car.dispute(id, 'Too soon')).rejects.toEqual(refused('not_found'));
    await decide(t.toll, id, { state: 'upheld' });
    expect(await car.statement()).toMatchObject({ balance: -24 * PRICE - FINE, cases: [{ id }] });
    await t.close();
    expect(await car.refund()).toMatchObject([{ refunded: 11 }, { refunded: 11 }]);
  });
});

describe('a cheat', () => {
  it('is caught sharing a timed token between two distant cars', async () => {
    const t = await testToll();
    const [near, far] = [await t.gantry('near'), await t.gantry('far', north(30_000))];
    const cheat = await cheatOf(t, 'CHEAT');
    expect(await near.pass(await t.passage(cheat))).toBe('ok');
    expect(await far.pass(await t.passage(cheat, north(30_000)))).toBe('conflict');
    const [{ first, second }] = (await t.cases())[0].exhibits;
    expect(core.checkEvidence(cheat.key, fromBase64(first), fromBase64(second))).toBe('too_far');
  });

  it('cannot pass on a token that was never signed', async () => {
    const t = await testToll();
    const gantry = await t.gantry('bridge');
    const cheat = await cheatOf(t, 'CHEAT');
    cheat.tokens[0].proof = cheat.tokens[1].proof;
    expect(await gantry.pass(await t.passage(cheat))).toBe('invalid');
    expect((await t.cases())[0].exhibits).toMatchObject([{ reason: 'bad_proof' }]);
  });

  it("gets nothing for another account's tokens, or for its own twice", async () => {
    const t = await testToll({ scheme: 'basic' });
    const [victim, thief] = [await cheatOf(t, 'VICTIM'), await cheatOf(t, 'THIEF')];
    const hand = async (items, restart = false) =>
      (await thief.call(RETURN, { kid: thief.kid, restart, items })).returned;
    await expect(hand(thief.items())).rejects.toEqual(refused('too_early'));
    await t.close();
    expect(await hand(victim.items())).toBe(0);
    const own = thief.items().slice(0, 5);
    expect(await hand([...own, ...own])).toBe(5);
    expect(await hand(own)).toBe(5);
    await expect(thief.call(REFUND, { kid: thief.kid, returned: 6 })).rejects.toEqual(
      refused('conflict'),
    );
    expect(await hand(own.slice(2), true)).toBe(3);

    // What is uploaded and never committed is committed when the month is settled.
    t.wait(60 * 86_400);
    await advanceMonths(t.toll);
    expect((await thief.statement()).balance).toBe(-9 * PRICE);
    await expect(
      victim.call(RETURN, { kid: victim.kid, restart: true, items: victim.items() }),
    ).rejects.toEqual(refused('month_closed'));
  });

  it('gets back no more than it bought, even with the issuing key', async () => {
    const t = await testToll({ scheme: 'basic' });
    const { kid, key, holder, call, items } = await cheatOf(t, 'THIEF');
    const secret = await t.toll.secret({ kid });
    const { reply } = core.signRequest(
      key,
      secret,
      holder.account,
      core.requestTokens(key, holder, 0, 30),
    );
    const minted = core
      .finishTokens(key, holder, 0, 30, reply)
      .map((proof, index) => ({ index, proof }));
    await t.close();
    expect(await call(RETURN, { kid, restart: true, items: items(minted) })).toEqual({
      returned: 12,
    });
  });
});

describe('offline gantries', () => {
  it('check by themselves, hold up the refunds, and count a late conflict as lost', async () => {
    const t = await testToll({ scheme: 'basic', suite: 'bls', pack: 3 });
    const [one, two, dead] = [
      await t.gantry('one', HERE, { offline: true }),
      await t.gantry('two', north(500), { offline: true }),
      await t.gantry('dead', HERE, { offline: true }),
    ];
    const [cheat, car] = [await cheatOf(t, 'CHEAT'), await t.driver('CAR')];
    expect(await one.pass(await t.passage(cheat))).toBe('ok');
    t.wait(60);
    expect(await one.pass(await t.passage(cheat))).toBe('conflict');
    expect(await two.pass(await t.passage(cheat, north(500)))).toBe('ok');
    cheat.tokens[0].proof = cheat.tokens[1].proof;
    expect(await one.pass(await t.passage(cheat))).toBe('invalid');
    await dead.pass({ plate: 'CAR', frames: [] });

    await expect(closeMonth(t.toll, t.month)).rejects.toThrow('has not ended');
    await t.endMonth();
    await one.sync();
    await advanceMonths(t.toll);
    await expect(closeMonth(t.toll, t.month, ['dead'])).rejects.toThrow('uploads of two;');
    expect(await car.refund()).toEqual([]);
    await two.sync();
    await closeMonth(t.toll, t.month, ['dead']);
    expect(await car.refund()).toMatchObject([{ refunded: 3 }]);

    const cases = (await t.cases()).map(({ kind, state }) => `${kind} ${state}`);
    expect(cases.sort()).toEqual(['conflict fined', 'invalid fined', 'silent review']);
    expect((await overviewOf(t.toll)).months.at(-1)).toMatchObject({
      lost: 1,
      writtenOff: ['dead'],
    });
  });

  it('refuse a suite that only the operator can check', async () => {
    const gantry = await (await testToll()).gantry('one', HERE, { offline: true });
    await expect(gantry.keyAt()).rejects.toEqual(refused('bad_config'));
  });

  it('notice one token in two lanes, and refuse a revoked key', async () => {
    const t = await testToll({ suite: 'bls', pack: 1 });
    const gantry = await t.gantry('one', HERE, { offline: true });
    const car = await t.driver('CAR');
    const passage = await t.passage(car);
    expect(await gantry.pass(passage)).toBe('ok');
    expect(await gantry.pass({ ...passage, lane: 1 })).toBe('review');
    await revokeKey(t.toll, t.root, (await car.view()).keys[0].kid);
    await gantry.sync();
    expect(await gantry.pass(passage)).toBe('invalid');
  });

  it('still judge a car that names a key of such a suite', async () => {
    const t = await testToll({ scheme: 'basic' });
    const { frames } = await t.passage(await t.driver('CAR'));
    t.toll.settings.suite = 'bls';
    await rotateKeys(t.toll, t.root, 3);
    t.wait(62 * 86_400);
    const gantry = await t.gantry('one', HERE, { offline: true });
    expect(await gantry.pass({ plate: 'CAR', frames })).toBe('invalid');
  });

  it('upload in numbered batches, each taken once', async () => {
    const t = await testToll();
    let losses = 0;
    const lossy = async (url, init) => {
      const response = await fetch(url, init);
      if (url.endsWith('/batches') && losses-- > 0) throw new Error('lost');
      return response;
    };
    const gantry = await t.gantry('one', HERE, { fetch: lossy });
    for (let car = 0; car < 1001; car++) await gantry.pass({ plate: `P${car}`, frames: [] });
    losses = 4;
    await expect(gantry.sync()).rejects.toEqual(refused('unreachable'));
    expect(await gantry.sync()).toEqual({ batches: 2, sightings: 0, suspects: 1001 });
    expect(await overviewOf(t.toll)).toMatchObject({
      cases: { fined: 1001 },
      gantries: [{ batches: 3 }],
    });

    const send = (change, secret = Buffer.from(gantry.identity.secret, 'hex'), key = undefined) => {
      const batch = { version: 1, number: 4, through: 0, sightings: [], suspects: [], ...change };
      const signed = signDocument(core, BATCH, batch, secret);
      signed.signatures[0].key = key ?? signed.signatures[0].key;
      return remote(fetch, t.url).post(TOLL_ROUTES.batches, signed, BatchReceipt);
    };
    const key = toHex(core.signingPublicKey(Buffer.from(gantry.identity.secret, 'hex')));
    await expect(send({ number: 3 })).rejects.toEqual(refused('conflict'));
    await expect(send({ number: 5 })).rejects.toEqual(refused('conflict'));
    await expect(send({ version: 2 })).rejects.toEqual(refused('unknown_version'));
    const ahead = t.toll.seconds() + 3600;
    await send({
      through: ahead,
      suspects: [{ id: '00'.repeat(16), time: ahead, lane: 0, frames: [], plate: 'P' }],
    });
    expect(await overviewOf(t.toll)).toMatchObject({
      cases: { review: 1 },
      gantries: [{ through: t.toll.seconds() }],
    });
    await expect(send({}, core.newSigningKey())).rejects.toEqual(refused('unauthorized'));
    await expect(send({}, core.newSigningKey(), key)).rejects.toEqual(refused('bad_signature'));
    await retireGantry(t.toll.store, 'one');
    await expect(send({})).rejects.toEqual(refused('unauthorized'));
  });
});
