// Gantries that work offline, and their uploads.
import { describe, expect, it } from 'vitest';
import { toHex } from '../../protocol/bytes.ts';
import { remote } from '../../protocol/remote.ts';
import { signDocument } from '../../protocol/signed.ts';
import { BATCH, BatchReceipt } from '../../protocol/toll/gantry.ts';
import { TOLL_ROUTES } from '../../protocol/toll/routes.ts';
import { core } from '../../server/modules/toll/core.ts';
import { revokeKey, rotateKeys } from '../../server/modules/toll/keys.ts';
import { advanceMonths, closeMonth } from '../../server/modules/toll/months.ts';
import { overviewOf } from '../../server/modules/toll/overview.ts';
import { retireGantry } from '../../server/store/toll/gantries.ts';
import { refused } from '../support/refused.ts';
import { cheatOf, HERE, north, testToll } from './support.ts';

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
