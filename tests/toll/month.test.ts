// A month's money: selling tokens, the bill and the refund.
import { describe, expect, it } from 'vitest';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { openPurse } from '../../apps/toll/purse.ts';
import { toBase64 } from '../../protocol/bytes.ts';
import { ISSUE, REFUND, RETURN } from '../../protocol/toll/driver.ts';
import { coreKey, liveKey } from '../../protocol/toll/keys.ts';
import { findAccount } from '../../server/modules/toll/accounts.ts';
import { core } from '../../server/modules/toll/core.ts';
import { issue } from '../../server/modules/toll/issue.ts';
import { advanceMonths } from '../../server/modules/toll/months.ts';
import { overviewOf } from '../../server/modules/toll/overview.ts';
import { withDump } from '../../server/store/dump.ts';
import { ENGINES } from '../support/context.ts';
import { refused } from '../support/refused.ts';
import { cheatOf, HERE, PRICE, testToll } from './support.ts';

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

describe('a cheat', () => {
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
