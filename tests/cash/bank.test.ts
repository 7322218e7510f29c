import { describe, expect, it, vi } from 'vitest';
import * as core from '#core/cash.js';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { copyOf } from '../../demo/cash/bank.ts';
import { armor, unarmor } from '../../protocol/cash/armor.ts';
import { bankAt } from '../../protocol/cash/bank.ts';
import { verifyGuilt } from '../../protocol/cash/guilt.ts';
import { issuingKey, keyringFrom } from '../../protocol/cash/keys.ts';
import {
  ACCOUNT,
  CASH_ROUTES,
  RECEIPT,
  SESSION_MS,
  SPENT_PAGE,
} from '../../protocol/cash/messages.ts';
import { makeBill, openReceipt } from '../../protocol/cash/payee.ts';
import { signDocument } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import { register, transfer } from '../../server/modules/cash/accounts.ts';
import { bankOf } from '../../server/modules/cash/bank.ts';
import { guiltProof } from '../../server/modules/cash/cases.ts';
import { expiryJob } from '../../server/modules/cash/expiry.ts';
import { revokeKeys } from '../../server/modules/cash/keys.ts';
import { readRootKey } from '../../server/modules/cli/root-key.ts';
import { getSecret } from '../../server/modules/secrets.ts';
import { ENGINES, replicaOf, served } from '../support/context.ts';
import { refused } from '../support/refused.ts';
import { forge, SESSIONS } from './forgery.ts';
import * as reference from './reference.ts';
import { sell, testBank } from './support.ts';

const { bytes, hex } = reference;
const outcomes = (calls) => Promise.all(calls.map((call) => call.catch((error) => error.code)));
const challengeOf = (number) => hex(reference.le(BigInt(number)));

/** An account that calls the bank's routes by hand, for one-cent coins. */
async function customer(bank, cents = 1000) {
  const { keys, context } = bank;
  const secret = Buffer.from(core.newAccountSecret());
  const account = await bank.api.register(keys, secret);
  await bank.credit(account, cents);
  const key = issuingKey(keys, 1, dayOf(context.now()));
  const identity = core.accountIdentity(secret);
  const open = (api = bank.api) => api.open(keys, secret, [key.kid]);
  const answer = async ({ sid }, challenge, api = bank.api) =>
    (await api.answer(keys, secret, { sid, challenges: [{ kid: key.kid, challenge }] })).answers[0];
  function mint(opening, sign) {
    const { draft, challenge, spendKey } = core.blindCoin(key.bytes, identity, opening);
    return Promise.resolve(sign(challenge)).then((r) => ({
      ...core.finishCoin(key.bytes, identity, draft, r),
      spendKey,
    }));
  }
  return {
    ...{ secret, account, key, identity, open, answer },
    /** Answers under `kid`, and asks for the next round with it. */
    answerAndAsk({ sid }, kid) {
      const challenges = [{ kid, challenge: challengeOf(1) }];
      return bank.api.answer(keys, secret, { sid, challenges, next: [key.kid] });
    },
    async withdraw() {
      const opened = await open();
      return mint(bytes(opened.openings[0]), async (c) => bytes(await answer(opened, hex(c))));
    },
    /** As a thief of the bank's key could. */
    async counterfeit() {
      const session = new core.SigningSession(await getSecret(context, 'cash', key.kid), identity);
      return mint(session.opening(), (c) => session.answer(c));
    },
    /** A payment to this same account, unless another's secret is given. */
    pay(coins, payee = secret) {
      const bill = unarmor(
        'bill',
        makeBill(core, keys, payee, { amount: coins.length, context: '' }).bill,
      );
      const held = Buffer.concat(
        coins.flatMap(({ coin, seed, spendKey }) => [coin, seed, spendKey]),
      );
      return armor('payment', core.makePayment(secret, bill, held));
    },
    async reclaim(coins) {
      const request = {
        coins: coins.map(({ coin, seed }) => ({ coin: hex(coin), seed: hex(seed) })),
      };
      return (await bank.api.reclaim(keys, secret, request)).results;
    },
  };
}

async function secondReplica({ context }) {
  const url = await served(await replicaOf(context));
  return { url, api: bankAt({ core, url, fetch, now: context.now }) };
}

it('concurrent withdrawals forge a coin from the bare signing functions, and none from two replicas', async () => {
  const bank = await testBank({}, 'postgres');
  const forger = await customer(bank);
  const key = Buffer.from(forger.key.bytes);
  const worth = (coins) =>
    coins.reduce(
      (sum, coin) => sum + core.verifyPayment(unarmor('payment', forger.pay([coin])), key),
      0,
    );

  const x = await getSecret(bank.context, 'cash', forger.key.kid);
  const bare = await forge(forger.secret, key, () => {
    const session = new core.SigningSession(x, forger.identity);
    return { opening: hex(session.opening()), answer: (c) => hex(session.answer(bytes(c))) };
  });
  expect(worth([...bare.signed, bare.forged])).toBe(SESSIONS + 1);

  const replicas = [bank.api, (await secondReplica(bank)).api];
  const ended = (error) => (error.code === 'session_ended' ? null : Promise.reject(error));
  const real = await forge(forger.secret, key, async (i) => {
    const opened = await forger.open(replicas[i % 2]);
    return {
      opening: opened.openings[0],
      answer: (c) => forger.answer(opened, c, replicas[i % 2]).catch(ended),
    };
  });
  expect([worth(real.signed), await bank.balance(forger.account)]).toEqual([1, 999]);
  await expect(bank.api.deposit(bank.keys, forger.pay([real.forged]))).rejects.toEqual(
    refused('bad_coin'),
  );
});

describe.each(ENGINES)('a bank on %s', (engine) => {
  it('credits a payment once, and names a copied wallet that pays again', async () => {
    const bank = await testBank({}, engine);
    const disk = new Map();
    const wallet = await bank.wallet(2000, { shelf: memoryShelf(disk), spare: 5 });
    const copy = copyOf(bank, disk);
    const [shop, other] = [await bank.till(), await bank.till()];

    const payment = await sell(shop, wallet, 350);
    const racing = await Promise.all([1, 2, 3].map(() => bank.api.deposit(bank.keys, payment)));
    expect(await shop.deposit()).toEqual({ payments: 1, credited: 350, claimed: 0, refused: [] });
    for (const { signed } of racing)
      expect(signed).toEqual((await shop.view()).sales[0].receipt.signed);
    expect([await bank.balance(shop.account), await bank.accused()]).toEqual([350, []]);

    // The same coins, and a cent that was not spent before.
    await sell(other, copy, 351);
    expect(await other.deposit()).toMatchObject({ credited: 1, claimed: 350 });
    expect(await bank.accused()).toEqual([wallet.account]);
    await expect(wallet.withdraw(5)).rejects.toEqual(refused('account_frozen'));
    expect(await bank.audit()).toMatchObject({ issued: 2000, deposited: 351, problems: [] });

    await bank.context.store
      .updateTable('cash_accounts')
      .set({ balance: 7 })
      .where('id', '=', shop.account)
      .execute();
    await bank.context.store.deleteFrom('cash_spent').execute();
    await bank.context.store.deleteFrom('cash_ledger').where('kind', '=', 'withdrawal').execute();
    expect((await bank.audit()).problems.join()).toMatch(
      /not explain the balance.*coins' records.*ledger's withdrawals/,
    );
  });

  it('answers one challenge for a nonce: in a race, on another replica, and after a rollback', async () => {
    const bank = await testBank({}, engine);
    const { store } = bank.context;
    const [user, other] = [await customer(bank), await secondReplica(bank)];

    const opened = await user.open();
    const before = await store.selectFrom('cash_sessions').selectAll().execute();
    await expect(user.answer(opened, challengeOf(1), other.api)).rejects.toEqual(
      refused('wrong_replica', bank.url),
    );
    const raced = await outcomes([1, 2, 3, 4].map((c) => user.answer(opened, challengeOf(c))));
    const won = raced.findIndex((outcome) => outcome !== 'conflict');
    expect(raced.toSpliced(won, 1)).toEqual(Array(3).fill('conflict'));
    expect(await user.answer(opened, challengeOf(won + 1), other.api)).toBe(raced[won]);
    expect(await bank.balance(user.account)).toBe(999);

    await store.deleteFrom('cash_answers').execute();
    await store.insertInto('cash_sessions').values(before).execute();
    await expect(user.answer(opened, challengeOf(9))).rejects.toEqual(
      refused('session_ended', 'nonce'),
    );

    for (const api of [bank.api, other.api]) {
      const late = await user.open();
      bank.clock.time += SESSION_MS;
      await expect(user.answer(late, challengeOf(1), api)).rejects.toEqual(
        refused('session_ended', 'expired'),
      );
    }
    expect(await bank.balance(user.account)).toBe(999);
  });

  it('moves no money and reveals no answer when a transaction dies at its last writes', async () => {
    const bank = await testBank({}, engine);
    const { store, log } = bank.context;
    vi.spyOn(log, 'error').mockImplementation(() => {});
    const user = await customer(bank);
    const payment = user.pay([await user.withdraw()]);
    const [opened, before] = [await user.open(), await bank.audit()];
    const attempts = (c) =>
      outcomes([user.answer(opened, challengeOf(c)), bank.api.deposit(bank.keys, payment)]);

    await store.schema.alterTable('cash_ledger').renameTo('away').execute();
    expect(await attempts(1)).toEqual(['internal', 'internal']);
    await store.schema.alterTable('away').renameTo('cash_ledger').execute();
    expect(await bank.audit()).toEqual(before);
    expect(await attempts(2)).toMatchObject(['session_ended', { receipt: { credited: 1 } }]);
    expect(await bank.balance(user.account)).toBe(1000);
  });

  it('credits one of many racing payments of a coin, across replicas', async () => {
    const bank = await testBank({}, engine);
    const [cheat, shop, other] = [
      await customer(bank),
      await customer(bank, 1),
      await secondReplica(bank),
    ];
    const coin = await cheat.withdraw();
    const deposits = [0, 1, 2, 3, 4, 5].map((i) =>
      (i % 2 ? bank : other).api.deposit(
        bank.keys,
        cheat.pay([coin], (i < 3 ? shop : cheat).secret),
      ),
    );
    const credits = (await Promise.all(deposits)).map(({ receipt }) => receipt.credited);
    expect([credits.toSorted(), await bank.accused()]).toEqual([
      [0, 0, 0, 0, 0, 1],
      [cheat.account],
    ]);
  });

  it('takes a coin back by deposit or by reclaim, once, and then forgets it', async () => {
    const bank = await testBank({}, engine);
    const [user, thief] = [await customer(bank), await customer(bank)];
    const [paid, kept, forged] = [
      await user.withdraw(),
      await user.withdraw(),
      await user.counterfeit(),
    ];
    const [early, late] = [user.pay([paid]), user.pay([kept])];

    bank.reach('depositEnd', -1);
    await bank.api.deposit(bank.keys, early);
    await expect(user.reclaim([kept])).rejects.toEqual(refused('too_early'));
    await expect(bank.api.spent(user.key.withdrawEnd).next()).rejects.toEqual(refused('not_found'));

    bank.reach('depositEnd');
    await expect(bank.api.deposit(bank.keys, late)).rejects.toEqual(
      refused('coin_expired', '2030-04-30'),
    );
    expect((await bank.api.deposit(bank.keys, early)).receipt.credited).toBe(1);
    await expect(thief.reclaim([kept])).rejects.toEqual(refused('bad_coin'));
    expect(await user.reclaim([paid, kept, kept, forged])).toEqual([
      'spent',
      'reclaimed',
      'reclaimed',
      'unissued',
    ]);
    expect((await bank.api.spent(user.key.withdrawEnd).next()).value).toEqual([hex(paid.id)]);

    // A replica whose clock lags.
    bank.reach('depositEnd', -1);
    expect((await bank.api.deposit(bank.keys, late)).receipt).toMatchObject({
      credited: 0,
      claimed: 1,
    });
    expect([await bank.balance(user.account), await bank.accused()]).toEqual([1000, []]);

    bank.reach('reclaimEnd', 1);
    await expect(user.reclaim([kept])).rejects.toEqual(refused('coin_expired'));
    await expiryJob.run(bank.context);
    for (const table of ['cash_spent', 'cash_answers', 'cash_receipts']) {
      expect(await bank.context.store.selectFrom(table).selectAll().execute()).toEqual([]);
    }
    await expect(getSecret(bank.context, 'cash', user.key.kid)).rejects.toEqual(
      refused('not_found'),
    );
    expect(await bank.audit()).toMatchObject({ outstanding: 0, problems: [] });
  });

  it('in the cautious mode keeps one session for a key across all accounts', async () => {
    const bank = await testBank({ cash: { serial: 'key' } }, engine);
    const users = [await customer(bank), await customer(bank)];
    const raced = await outcomes(users.map((user) => user.open()));
    const loser = raced.indexOf('busy');
    expect(raced.filter((outcome) => outcome.sid)).toHaveLength(1);
    bank.clock.time += SESSION_MS;
    await users[loser].withdraw();
    await expect(users[1 - loser].answer(raced[1 - loser], challengeOf(1))).rejects.toEqual(
      refused('session_ended'),
    );
    expect((await (await bank.wallet(9)).view()).cash).toBe(9);
    const [user] = users;
    expect((await user.answerAndAsk(await user.open(), user.key.kid)).next).toBeNull();
  });
});

it('a session answers only under its own keys and nonces, and outlives a replayed request', async () => {
  const bank = await testBank();
  const { store, now } = bank.context;
  const user = await customer(bank);
  const dearer = issuingKey(bank.keys, 2, dayOf(now())).kid;
  await expect(user.answerAndAsk(await user.open(), dearer)).rejects.toEqual(
    refused('session_ended', 'other keys'),
  );

  const first = await user.open();
  const { answers, next } = await user.answerAndAsk(first, user.key.kid);
  expect(await user.answerAndAsk(first, user.key.kid)).toEqual({ answers, next: null });
  await user.answer(next, challengeOf(2));

  // The store goes back to an older session than the one in memory.
  const older = await user.open();
  await user.open();
  await store.updateTable('cash_sessions').set({ sid: older.sid }).execute();
  await expect(user.answer(older, challengeOf(3))).rejects.toEqual(
    refused('session_ended', 'nonce'),
  );
  expect(await bank.balance(user.account)).toBe(998);
});

it('a wallet or a payee believes no reply that is about something else', async () => {
  const bank = await testBank();
  const { context, keys } = bank;
  const user = await customer(bank);
  const [first, second] = [user.pay([await user.withdraw()]), user.pay([await user.withdraw()])];
  const { receipt, signed } = await bank.api.deposit(keys, first);
  const replying = (body) =>
    bankAt({ core, url: bank.url, now: context.now, fetch: async () => Response.json(body) });
  await expect(replying(signed).deposit(keys, second)).rejects.toEqual(
    refused('bad_reply', 'another payment'),
  );

  const signer = await getSecret(context, 'cash', keys.receipts.kid);
  const foreign = signDocument(core, RECEIPT, { ...receipt, bank: user.account }, signer);
  expect(() => openReceipt(core, keys, foreign)).toThrow(refused('wrong_bank'));

  const pages = replying({ ids: Array(SPENT_PAGE).fill(receipt.payment) }).spent(0);
  await pages.next();
  await pages.next();
  await expect(pages.next()).rejects.toEqual(refused('bad_reply', 'does not end'));

  const listings = [
    { kind: 'bank', name: 'Bank', currency: 'EUR', receiptKey: keys.receipts.key },
    { kind: 'coin', key: hex(user.key.bytes) },
  ];
  const listed = new Map(listings.map((terms, kid) => [kid, { kid, terms, revoked: false }]));
  expect(() => keyringFrom(core, { rootKey: keys.bank, keys: listed })).toThrow(
    refused('bad_directory', 'one currency'),
  );
});

it('a double spend names the right one of 1,000 accounts, and no altered proof holds', async () => {
  const bank = await testBank();
  const crowd = Array.from({ length: 999 }, () =>
    hex(core.makeRegistration(core.newAccountSecret(), bytes(bank.keys.bank))),
  );
  for (const registration of crowd.slice(0, 500))
    await register(bankOf(bank.context), registration);
  const cheat = await customer(bank);
  for (const registration of crowd.slice(500)) await register(bankOf(bank.context), registration);
  const [coin, other] = [await cheat.withdraw(), await cheat.withdraw()];
  for (const coins of [[coin], [coin, other]]) await bank.api.deposit(bank.keys, cheat.pay(coins));
  expect([await bank.accused(), (await bank.audit()).accounts]).toEqual([[cheat.account], 1000]);

  const proof = await guiltProof(bank.context.store, cheat.account);
  expect(verifyGuilt(core, proof)).toEqual({ bank: bank.keys.bank, account: cheat.account });
  const [first, second] = proof.payments;
  const bent = unarmor('payment', second).map((byte, at) => (at === 400 ? byte ^ 1 : byte));
  for (const change of [
    { registration: crowd[0] },
    { registration: hex(core.makeRegistration(cheat.secret, new Uint8Array(32))) },
    { payments: [first, first] },
    { payments: [first, cheat.pay([other])] },
    { payments: [first, armor('payment', bent)] },
    { coin: hex(other.id) },
    { u: challengeOf(1) },
  ]) {
    expect(() => verifyGuilt(core, { ...proof, ...change })).toThrow(
      refused(expect.stringMatching(/^bad_/)),
    );
  }
});

it('a bank opens no account for a used identity or a multiple of one, and checks who is calling', async () => {
  const bank = await testBank();
  const post = async (path, body) =>
    (await (await fetch(bank.url + path, { method: 'POST', body: JSON.stringify(body) })).json())
      .code;
  const user = await customer(bank);
  const { u, I, M } = reference.account(user.secret);
  const enrol = (login, point, log, id = bank.keys.bank) =>
    post(CASH_ROUTES.register, {
      version: 1,
      registration: hex(reference.register(login, bytes(id), point, log)),
    });
  const [fresh, five] = [Buffer.alloc(32, 1), reference.times(5n, reference.G1)];
  expect(await enrol(fresh, I, u)).toBe('conflict');
  expect(await enrol(user.secret, five, 5n)).toBe('conflict');
  expect(await enrol(fresh, reference.times(3n, M).subtract(reference.G2), 3n * u)).toBe(
    'bad_registration',
  );
  expect(await enrol(fresh, five, 5n, '0'.repeat(64))).toBe('wrong_bank');
  expect(await enrol(fresh, five, 5n)).toBeUndefined();

  const login = { version: 1, bank: bank.keys.bank, account: user.account, time: bank.clock.time };
  const ask = (change, secret = user.secret) =>
    post(
      CASH_ROUTES.account,
      signDocument(core, ACCOUNT, { ...login, ...change }, core.loginSecret(secret)),
    );
  const asked = [
    ask({}),
    ask({}, fresh),
    ask({ bank: user.account }),
    ask({ time: login.time - 300_001 }),
    ask({ time: login.time + 300_001 }),
    ask({ version: 2 }),
  ];
  expect(await Promise.all(asked)).toEqual([
    undefined,
    'bad_signature',
    'wrong_bank',
    'stale_request',
    'stale_request',
    'unknown_version',
  ]);
  await expect(bank.api.open(bank.keys, user.secret, [user.key.kid, user.key.kid])).rejects.toEqual(
    refused('bad_request'),
  );
});

it('a bank debits no more than an account holds, and records a transfer once', async () => {
  const bank = await testBank();
  const user = await customer(bank, 1);
  const move = (cents, reference) => transfer(bankOf(bank.context), user.account, cents, reference);
  const opened = await user.open();
  expect([await move(-1, 'out'), await move(-1, 'out')]).toEqual([0, 0]);
  expect(await outcomes([move(5, 'out'), move(-1), user.answer(opened, challengeOf(1))])).toEqual([
    'conflict',
    'insufficient_funds',
    'session_ended',
  ]);
  await expect(user.open()).rejects.toEqual(refused('insufficient_funds'));
  const { account: other } = await customer(bank);
  await expect(transfer(bankOf(bank.context), other, -1, 'out')).rejects.toEqual(
    refused('conflict'),
  );

  await move(5);
  const payment = user.pay([await user.withdraw()], core.newAccountSecret());
  await expect(bank.api.deposit(bank.keys, payment)).rejects.toEqual(
    refused('not_found', 'no account'),
  );
  bank.reach('withdrawEnd');
  await expect(user.open()).rejects.toEqual(refused('coin_expired'));
});

it('a stolen key halts once it is overdrawn; revoked, it is replaced, and honest coins are reclaimed', async () => {
  const bank = await testBank();
  const alert = vi.spyOn(bank.context.log, 'error').mockImplementation(() => {});
  const [wallet, thief] = [await bank.wallet(1), await customer(bank)];
  const deposit = async () => bank.api.deposit(bank.keys, thief.pay([await thief.counterfeit()]));
  const { signed } = await deposit();
  await expect(deposit()).rejects.toEqual(refused('key_halted'));
  await expect(deposit()).rejects.toEqual(refused('key_halted'));
  await expect(thief.open()).rejects.toEqual(refused('key_halted'));
  expect([alert.mock.calls.length, (await bank.audit()).problems]).toEqual([
    1,
    [expect.stringContaining('revoke it')],
  ]);

  const keys = await revokeKeys(bank.context, await readRootKey('cash', bank.context), [
    thief.key.kid,
    bank.keys.receipts.kid,
  ]);
  expect(() => openReceipt(core, keys, signed)).toThrow(refused('bad_signature'));
  await expect(deposit()).rejects.toEqual(refused('coin_revoked'));
  await (await wallet.directory()).refresh();
  expect(await wallet.view()).toMatchObject({ cash: 0, expired: { cents: 1 } });
  await wallet.sync();
  expect(await wallet.view()).toMatchObject({ cash: 0, balance: 1 });
  await wallet.withdraw(1);
  const shop = await bank.till();
  await sell(shop, wallet, 1);
  expect((await shop.deposit()).credited).toBe(1);
});
