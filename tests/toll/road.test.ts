// Which cars a gantry lets pass, and which it accuses.
import { describe, expect, it } from 'vitest';
import { fromBase64, toBase64 } from '../../protocol/bytes.ts';
import { remote } from '../../protocol/remote.ts';
import { signDocument } from '../../protocol/signed.ts';
import { ISSUE, REFUND, RETURN } from '../../protocol/toll/driver.ts';
import { LIVE_CHECK, Verdicts } from '../../protocol/toll/gantry.ts';
import { TOLL_ROUTES } from '../../protocol/toll/routes.ts';
import { decide } from '../../server/modules/toll/cases.ts';
import { core } from '../../server/modules/toll/core.ts';
import { revokeKey } from '../../server/modules/toll/keys.ts';
import { overviewOf } from '../../server/modules/toll/overview.ts';
import { eraseHeard, findHeard, insertHeard } from '../../server/store/toll/heard.ts';
import { ENGINES, replicaOf, served, testContext } from '../support/context.ts';
import { refused } from '../support/refused.ts';
import { cheatOf, FINE, HERE, north, PRICE, testToll } from './support.ts';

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
});
