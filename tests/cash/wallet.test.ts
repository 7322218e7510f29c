import { describe, expect, it } from 'vitest';
import * as core from '#core/cash.js';
import { MAX_BACKUP_BYTES } from '../../apps/cash/backup.ts';
import { openTill } from '../../apps/cash/till.ts';
import { openWallet } from '../../apps/cash/wallet.ts';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { fromHex, toHex } from '../../protocol/bytes.ts';
import { armor, MAX_TEXT_LENGTH, unarmor } from '../../protocol/cash/armor.ts';
import { CASH_ROUTES } from '../../protocol/cash/messages.ts';
import { makeBill } from '../../protocol/cash/payee.ts';
import { Refusal } from '../../protocol/errors.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { serve } from '../../server/serve.ts';
import { replicaOf, served } from '../support/context.ts';
import { refused } from '../support/refused.ts';
import { sell, testBank } from './support.ts';

const offline = () => Promise.reject(new Error('no network'));
const at = (url, address) => url + address.slice(new URL(address).origin.length);

describe('balances and live coins stay constant', () => {
  /** Withdraws, pays, deposits and reclaims. After any failure the apps start again from their disks. */
  async function life(bank, hooks) {
    const start = bank.clock.time;
    const disks = [new Map(), new Map()];
    const { account } = await bank.wallet(0, { shelf: memoryShelf(disks[0]), spare: 5 });
    const shop = await bank.till({ shelf: memoryShelf(disks[1]) });
    const before = await bank.audit();
    const { bill } = await shop.bill({ amount: 1, context: '' });
    const steps = [
      async (wallet) => {
        if ((await wallet.view()).pending > 0) await wallet.sync();
        const { cash } = await wallet.view();
        // Two rounds: one coin to pay with, and one to reclaim.
        if (cash < 2) await wallet.withdraw(2 - cash);
      },
      async (wallet, till) => till.accept(await wallet.pay(bill)),
      (_wallet, till) => till.deposit(),
      (wallet) => {
        bank.reach('depositEnd');
        return wallet.sync();
      },
    ];
    for (const step of steps) {
      const run = (changes) => {
        const [own, tills] = disks.map((disk) => bank.deps(changes(memoryShelf(disk))));
        return step(openWallet(own), openTill(tills));
      };
      await run(hooks).catch((error) => {
        expect(error.message).toBe('killed');
        return run((shelf) => ({ shelf }));
      });
    }
    const { cash, pending } = await openWallet(bank.deps({ shelf: memoryShelf(disks[0]) })).view();
    expect([await bank.balance(account), await bank.balance(shop.account), cash, pending]).toEqual([
      4, 1, 0, 0,
    ]);
    expect(await bank.audit()).toMatchObject({
      balances: before.balances,
      outstanding: 0,
      problems: [],
    });
    expect(await bank.accused()).toEqual([]);
    bank.clock.time = start;
  }

  /** Lives once for each moment at which `strike()` is asked, and says yes at that one. */
  async function atEachMoment(bank, hooksFor) {
    for (let fatal = 0; ; fatal++) {
      let moments = 0;
      await life(
        bank,
        hooksFor(() => moments++ === fatal),
      );
      if (moments <= fatal) return moments;
    }
  }

  it('when the wallet or the till is killed just before or after each write', async () => {
    const bank = await testBank();
    const moments = await atEachMoment(bank, (strike) => (shelf) => {
      async function put(name, text) {
        if (strike()) throw new Error('killed');
        await shelf.put(name, text);
        if (strike()) throw new Error('killed');
      }
      return { shelf: { ...shelf, put } };
    });
    expect(moments).toBeGreaterThan(15);
  });

  it('when the bank restarts before each request, or its reply is lost', async () => {
    const bank = await testBank();
    const { context } = bank;
    const start = async () => {
      const reopened = await replicaOf(context);
      reopened.config.cash.replicaUrl = bank.url;
      return serve(reopened, { jobs: false });
    };
    let server = await start();
    async function restart() {
      await server.close();
      server = await start();
    }
    const moments = await atEachMoment(bank, (strike) => (shelf) => {
      async function flaky(address, init) {
        const movesMoney = /withdraw|deposit|reclaim/.test(address);
        if (movesMoney && strike()) await restart();
        const response = await fetch(at(server.url, address), init);
        if (!movesMoney || !strike()) return response;
        await response.arrayBuffer();
        await restart();
        throw new Refusal('unreachable', 'killed');
      }
      return { shelf, fetch: flaky };
    });
    await server.close();
    expect(moments).toBeGreaterThan(9);
  });
});

it('a wallet behind a load balancer finds the replica that holds its session', async () => {
  const bank = await testBank();
  const other = await served(await replicaOf(bank.context));
  const balancer = (address, init) =>
    fetch(address.endsWith(CASH_ROUTES.open) ? at(other, address) : address, init);
  expect((await (await bank.wallet(9, { fetch: balancer })).view()).cash).toBe(9);
});

it('a wallet follows no bank to another host', async () => {
  const bank = await testBank();
  const [other, hosts] = [await replicaOf(bank.context), new Set()];
  other.config.cash.replicaUrl = 'http://elsewhere.invalid';
  const url = await served(other);
  const balancer = (address, init) => {
    hosts.add(new URL(address).origin);
    return fetch(at(address.endsWith(CASH_ROUTES.open) ? url : bank.url, address), init);
  };
  await expect(bank.wallet(1, { fetch: balancer })).rejects.toEqual(refused('busy'));
  expect([...hosts]).toEqual([bank.url]);
});

it('a wallet whose clock is wrong keeps its coins and payments through a sync', async () => {
  const bank = await testBank();
  let ahead = 0;
  const wallet = await bank.wallet(9, { now: () => bank.clock.time + ahead });
  await sell(await bank.till(), wallet, 2);
  for (const days of [200, 1000]) {
    ahead = days * DAY_MS;
    await expect(wallet.sync()).rejects.toEqual(refused('stale_request'));
    await expect(wallet.reclaimShown()).rejects.toEqual(refused('stale_request'));
  }
  ahead = 0;
  expect(await wallet.view()).toMatchObject({ cash: 7, payments: [{ total: 2 }] });
});

it('a bill, a payment and a backup each have a size limit', async () => {
  const bank = await testBank();
  const shop = await bank.till();
  for (const attempt of [
    () => shop.bill({ amount: 1, context: 'é'.repeat(1001) }),
    () => shop.accept(' '.repeat(MAX_TEXT_LENGTH + 1)),
    () => openWallet(bank.deps()).restore(' '.repeat(MAX_BACKUP_BYTES + 1)),
  ]) {
    await expect(attempt()).rejects.toEqual(refused('too_large'));
  }
});

it('two tabs withdraw and pay at once, and nobody is named', async () => {
  const bank = await testBank();
  const [shelf, shop] = [memoryShelf(), await bank.till()];
  const tabs = [await bank.wallet(0, { shelf, spare: 40 }), openWallet(bank.deps({ shelf }))];
  await Promise.all(tabs.map((tab) => tab.withdraw(20)));
  const bills = await Promise.all([3, 3].map((amount) => shop.bill({ amount, context: '' })));
  const payments = await Promise.all(
    [...bills, ...bills].map(({ bill }, index) => tabs[index % 3 ? 1 : 0].pay(bill)),
  );
  expect(payments.slice(2)).toEqual(payments.slice(0, 2));
  const accepted = [];
  for (const payment of payments) accepted.push((await shop.accept(payment)).isRepeat);
  expect(accepted).toEqual([false, false, true, true]);
  expect([
    (await shop.deposit()).credited,
    (await tabs[1].view()).cash,
    await bank.accused(),
  ]).toEqual([6, 34, []]);
});

it('a wallet releases no payment that it could not save, and overpays only with consent', async () => {
  const bank = await testBank();
  const [shelf, shop] = [memoryShelf(), await bank.till()];
  await bank.wallet(9, { shelf });
  const wallet = openWallet(bank.deps({ shelf, fetch: offline }));
  const billFor = async (amount) => (await shop.bill({ amount, context: '' })).bill;
  const full = openWallet(
    bank.deps({ shelf: { ...shelf, put: () => Promise.reject(new Error('disk full')) } }),
  );
  await expect(full.pay(await billFor(1))).rejects.toThrow('disk full');
  await expect(wallet.pay(await billFor(10))).rejects.toEqual(
    refused('insufficient_funds', '0.09 USD'),
  );

  for (const amount of [1, 1, 1]) await sell(shop, wallet, amount);
  const bill = await billFor(3);
  expect(await wallet.quote(bill)).toMatchObject({ amount: 3, total: 4, isPaid: false });
  await expect(wallet.pay(bill)).rejects.toEqual(refused('no_exact_change', '0.04 USD'));
  expect(await shop.accept(await wallet.pay(bill, { overpay: 4 }))).toMatchObject({
    amount: 3,
    total: 4,
  });
  expect((await shop.deposit()).credited).toBe(7);
});

it('a malformed, altered or expired payment is refused by its cause, and moves no money', async () => {
  const bank = await testBank();
  const [wallet, shop, other] = [await bank.wallet(100), await bank.till(), await bank.till()];
  const { bill } = await shop.bill({ amount: 4, context: '' });
  const payment = await wallet.pay(bill);
  const altered = (offset, data, base = payment) => {
    const bytes = unarmor('payment', base);
    bytes.set(data, offset);
    return armor('payment', bytes);
  };
  const kidOf = (cents) =>
    fromHex([...bank.keys.coins.values()].find(({ value }) => value === cents).kid);
  const offerOf = (text) => unarmor('bill', text).subarray(0, 200);
  const foreign = makeBill(core, { bank: shop.account, currency: 'USD' }, core.newAccountSecret(), {
    amount: 4,
    context: '',
  }).bill;
  await expect(wallet.pay(foreign)).rejects.toEqual(refused('wrong_bank'));

  const submit = async (text) => {
    const body = JSON.stringify({ version: 1, payment: text });
    const { code, detail } = await (
      await fetch(bank.url + CASH_ROUTES.deposit, { method: 'POST', body })
    ).json();
    return { code, message: detail };
  };
  for (const [text, code, cause] of [
    ['hello', 'bad_encoding', 'does not start with'],
    [bill, 'bad_encoding', 'it is a bill'],
    [payment.slice(0, -3), 'bad_encoding', 'cut short'],
    [payment.slice(0, -8), 'bad_length', 'needs 458'],
    [altered(0, [2]), 'unknown_version', 'version 2'],
    [altered(35, fromHex(other.account)), 'bad_offer', 'altered'],
    [altered(67, [3]), 'bad_offer', 'altered'],
    [
      altered(2, offerOf((await other.bill({ amount: 4, context: '' })).bill)),
      'bad_payment',
      'not paid to this offer',
    ],
    [altered(2, offerOf(foreign)), 'wrong_bank', 'another bank'],
    [altered(202, kidOf(8)), 'bad_coin', 'did not sign'],
    [altered(202, new Uint8Array(32)), 'bad_coin', "not in the bank's list"],
  ]) {
    await expect(shop.accept(text)).rejects.toEqual(refused(code, cause));
    expect(await submit(text)).toEqual(refused(code, cause));
  }
  await expect(other.accept(payment)).rejects.toEqual(
    refused('not_found', 'not for a bill of this till'),
  );
  const start = bank.clock.time;
  bank.reach('payEnd');
  await expect(shop.accept(payment)).rejects.toEqual(
    refused('coin_expired', 'paid was 2030-03-31'),
  );
  expect([(await shop.view()).undeposited, (await bank.audit()).deposited]).toEqual([0, 0]);

  bank.clock.time = start;
  await shop.setLimit(3);
  await expect(shop.accept(payment)).rejects.toEqual(refused('over_limit'));
  await expect(shop.bill({ amount: 4, context: '' })).rejects.toEqual(refused('over_limit'));
  await shop.setLimit(4);
  await shop.accept(payment);
  await expect(shop.accept(await (await bank.wallet(4)).pay(bill))).rejects.toEqual(
    refused('bill_paid'),
  );
  bank.reach('depositEnd');
  expect(await shop.deposit()).toMatchObject({
    credited: 0,
    refused: [{ cause: expect.stringContaining('expired') }],
  });
});

it('an empty list of spent coins makes no wallet reveal a paid coin unasked', async () => {
  const bank = await testBank();
  const sent = [];
  const lying = (address, init) => {
    sent.push(Buffer.from(init.body ?? '').toString());
    return address.includes(CASH_ROUTES.spent) ? Response.json({ ids: [] }) : fetch(address, init);
  };
  const [wallet, shop] = [await bank.wallet(9, { fetch: lying }), await bank.till()];
  const paid = toHex(unarmor('payment', await sell(shop, wallet, 2)).subarray(234, 266));
  await shop.deposit();

  bank.reach('payEnd', -3);
  expect((await wallet.view()).expiring).toMatchObject({ cents: 7 });
  bank.reach('payEnd');
  expect([await wallet.view(), await wallet.isSyncDue()]).toMatchObject([
    { cash: 0, expired: { cents: 7 } },
    false,
  ]);
  bank.reach('depositEnd');
  expect(await wallet.isSyncDue()).toBe(true);
  await wallet.sync();
  expect(await wallet.view()).toMatchObject({ balance: 7, expired: null, unclaimed: { cents: 2 } });
  expect(sent.join()).not.toContain(paid);

  expect(await wallet.reclaimShown()).toBe(0);
  expect(sent.join()).toContain(paid);
});

it('a wallet shows no coin whose deposit arrived after its last look', async () => {
  const bank = await testBank();
  const asked = [];
  const watched = (address, init) => {
    asked.push(address);
    return fetch(address, init);
  };
  const [wallet, shop] = [await bank.wallet(1, { fetch: watched }), await bank.till()];
  await sell(shop, wallet, 1);
  bank.reach('depositEnd');
  await wallet.sync();
  // A replica whose clock lags.
  bank.reach('depositEnd', -1);
  await shop.deposit();
  bank.reach('depositEnd');
  expect([await wallet.reclaimShown(), (await wallet.view()).unclaimed]).toEqual([0, null]);
  expect(asked.join()).not.toContain(CASH_ROUTES.reclaim);
});

it('a restored backup never pays, and reclaims what was not spent', async () => {
  const bank = await testBank();
  const [lost, shop] = [await bank.wallet(9, { spare: 1 }), await bank.till()];
  const backup = await lost.backup();
  await sell(shop, lost, 3);
  await lost.restore(backup);
  expect((await lost.view()).cash).toBe(6);
  await expect((await bank.wallet(0)).restore(backup)).rejects.toEqual(refused('conflict'));

  const wallet = openWallet(bank.deps());
  await expect(wallet.restore(backup.slice(0, -9))).rejects.toEqual(refused('bad_backup'));
  await expect(wallet.restore(backup.replace('"version":1', '"version":2'))).rejects.toEqual(
    refused('unknown_version'),
  );
  await wallet.restore(backup);
  await expect(sell(shop, wallet, 3)).rejects.toEqual(refused('insufficient_funds'));
  await wallet.withdraw(1);
  await sell(shop, wallet, 1);
  await shop.deposit();

  bank.reach('depositEnd');
  await wallet.sync();
  expect(await wallet.view()).toMatchObject({ balance: 0, unclaimed: { cents: 6 } });
  expect([await wallet.reclaimShown(), await bank.accused()]).toEqual([6, []]);
  expect(await bank.audit()).toMatchObject({ balances: 10, outstanding: 0, problems: [] });
});

it('a wallet refills when its own time comes, and within its limit', async () => {
  const bank = await testBank();
  const [wallet, shop] = [await bank.wallet(45, { spare: 1000 }), await bank.till()];
  await wallet.setRefill(45);
  await sell(shop, wallet, 31);
  await wallet.sync();
  expect((await wallet.view()).cash).toBe(14);
  bank.clock.time += 2 * DAY_MS;
  await wallet.sync();
  const { cash, balance } = await wallet.view();
  expect([cash > 14, cash < 45, cash + balance, await wallet.isSyncDue()]).toEqual([
    true,
    true,
    1014,
    false,
  ]);
});
