import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import * as addon from '#core/cash.js';
import * as wasm from '#core/wasm-cash.js';
import { chooseCoins, inRounds, split } from '../../apps/cash/change.ts';
import { frameGatherer, toFrames } from '../../apps/cash/frames.ts';
import { parseAmount, totalOf } from '../../protocol/cash/amounts.ts';
import { armor, unarmor } from '../../protocol/cash/armor.ts';
import { readVector } from '../support/cores.ts';
import * as reference from './reference.ts';

wasm.initSync({
  module: readFileSync(new URL('../../dist/core/wasm-cash_bg.wasm', import.meta.url)),
});

const { bytes, hex, number, words, Fn } = reference;
const vector = readVector('cash');
const decoded = (record) =>
  Object.fromEntries(
    Object.entries(record).map(([name, value]) => [
      name,
      typeof value === 'string' ? bytes(value) : value,
    ]),
  );
const { secret, identity, registration, u } = decoded(vector);
const [coins, payments] = [vector.withdrawals.map(decoded), vector.payments.map(decoded)];
const keys = Buffer.concat(coins.map(({ key }) => key));

describe.each([
  ['the addon', addon],
  ['WASM', wasm],
])('%s', (_name, core) => {
  it('gives the frozen bytes', () => {
    expect(hex(core.accountIdentity(secret))).toBe(vector.identity);
    expect(hex(core.checkRegistration(registration).account)).toBe(vector.account);
    for (const { key, kid, draft, answer, coin, seed, challenge } of coins) {
      expect(hex(core.readKey(key).kid)).toBe(hex(kid));
      expect(hex(core.finishCoin(key, identity, draft, answer).coin)).toBe(hex(coin));
      expect(hex(core.checkReclaim(key, identity, coin, seed).challenge)).toBe(hex(challenge));
    }
    for (const [index, { bill, payment, id, total }] of payments.entries()) {
      const held = coins
        .slice(0, 2 - index)
        .flatMap(({ coin, seed, spendKey }) => [coin, seed, spendKey]);
      expect(hex(core.makePayment(secret, bill, Buffer.concat(held)))).toBe(hex(payment));
      expect([hex(core.readPayment(payment).id), core.verifyPayment(payment, keys)]).toEqual([
        hex(id),
        total,
      ]);
    }
    const both = payments.map(({ payment }) => payment);
    expect(hex(core.exposeSpender(...both, coins[0].id).u)).toBe(vector.u);
    core.verifyGuilt(registration, ...both, keys, coins[0].id, u);
  });

  it('answers one challenge for each session', () => {
    const [{ keySecret, key }] = coins;
    const session = new core.SigningSession(keySecret, identity);
    const { draft, challenge } = core.blindCoin(key, identity, session.opening());
    const { coin } = core.finishCoin(key, identity, draft, session.answer(challenge));
    expect(reference.isCoin(key, Buffer.from(coin))).toBe(true);
    expect(() => session.answer(coins[0].challenge)).toThrow(
      expect.objectContaining({ code: 'session_ended' }),
    );
  });
});

it('a second implementation gives the frozen bytes', () => {
  const payer = reference.account(secret);
  expect([hex(payer.name), hex(payer.I.toBytes())]).toEqual([vector.account, vector.identity]);
  expect(reference.isRegistration(registration)).toBe(true);
  for (const frozen of coins) {
    const made = reference.withdraw({
      ...frozen,
      M: payer.M,
      beta: number(frozen.draft.subarray(-32)),
    });
    expect(made).toEqual({ challenge: frozen.challenge, coin: frozen.coin });
    expect(reference.coinId(made.coin)).toEqual(frozen.id);
    expect(coins.map(({ key }) => reference.isCoin(key, made.coin))).toEqual(
      coins.map((one) => one === frozen),
    );

    const x = number(frozen.keySecret);
    const w = number(frozen.answer) - number(frozen.challenge) * x;
    const opening = [
      [x, payer.M],
      [w, reference.G],
      [w, payer.M],
    ].map((term) => hex(reference.times(...term).toBytes()));
    expect(opening).toEqual(words(frozen.opening).map(hex));
  }
  const [first, second] = payments.map(({ bill, offerId, payment, id, total }, index) => {
    expect(reference.readBill(bill)).toEqual({ isValid: true, id: offerId, amount: total });
    expect(reference.pay(payer.u, bill, coins.slice(0, 2 - index))).toEqual({ id, payment });
    return reference.response(payment, id, coins[0].coin);
  });
  expect(Fn.div(Fn.sub(first[0], second[0]), Fn.sub(first[1], second[1]))).toBe(number(u));
});

describe('coins', () => {
  it('are chosen with the least sum that covers a price, as trying every subset finds', () => {
    for (let counts = 0; counts < 3 ** 5; counts++) {
      const held = [1, 2, 4, 8, 16].flatMap((value, at) =>
        Array(Math.floor(counts / 3 ** at) % 3).fill({ value }),
      );
      const sums = held.reduce(
        (found, { value }) => [...new Set(found.flatMap((one) => [one, one + value]))],
        [0],
      );
      const prices = Array.from({ length: 63 }, (_, less) => less + 1);
      const chosen = prices
        .map((price) => chooseCoins(held, price))
        .map((some) => (some ? totalOf(some) : Infinity));
      expect(chosen).toEqual(
        prices.map((price) => Math.min(...sums.filter((one) => one >= price))),
      );
    }
  });

  it('are withdrawn small first, three of each, and one of each in a round', () => {
    expect(inRounds(split([1, 1, 4], 20))).toEqual([
      [1, 2, 4],
      [1, 2, 4],
      [2, 4],
    ]);
  });
});

describe('text', () => {
  it('is read as an amount only if it has one meaning', () => {
    expect(['12', ' 12.5', '12,05', '.07', '10000'].map((text) => parseAmount(text))).toEqual([
      1200, 1250, 1205, 7, 1e6,
    ]);
    for (const text of ['', '.', '0', '-1', '1,250', '1e3', '10000.01', '1 2'])
      expect(() => parseAmount(text)).toThrow(/amount/);
  });

  it('carries a payment through line breaks, and through frames in any order', () => {
    const [text, other] = payments.map(({ payment }) => armor('payment', payment));
    expect(hex(unarmor('payment', `\ufeff${text.replace(/.{72}/g, '$&\r\n')}\n`))).toBe(
      vector.payments[0].payment,
    );

    const [frames, gather] = [toFrames(addon, text), frameGatherer(addon)];
    const filmed = [toFrames(addon, other)[0], frames[1], ...frames.toReversed()].map(gather);
    expect(filmed.map((step) => step.text)).toEqual([...Array(frames.length + 1), text]);
    const misread = frames.with(0, `${frames[0]}A`).map(gather);
    expect(misread.at(-1)).toEqual({ seen: 0, count: frames.length });
  });
});
