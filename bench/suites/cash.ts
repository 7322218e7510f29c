// A coin's arithmetic beside one RSA-2048 private operation, which is what a bank with RSA blind
// signatures spends on each coin. Then the four phases, whole, over HTTP with a durable store.
import { constants, generateKeyPairSync, privateDecrypt, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as wasm from '#core/wasm-cash.js';
import { creditAccount, customersOf, withTemporaryBank } from '../../demo/cash/bank.ts';
import { distPath } from '../../host/dist.ts';
import { concat } from '../../protocol/bytes.ts';
import { bankAt } from '../../protocol/cash/bank.ts';
import type { Context } from '../../server/context.ts';
import { runNative } from '../native.ts';

type Figures = Record<string, number>;
type Native = Record<
  | 'multiply_ms'
  | 'bank_withdraw_ms'
  | 'bank_withdraw_one_coin_ms'
  | 'check_coin_ms'
  | 'check_one_coin_payment_ms',
  number
>;

const ROUNDS = 30;
const REPEATS = 20;
const LIVES = 41;

/** Processor time in the best round, as the native side takes it. */
function fastest(step: () => unknown): number {
  const round = (): number => {
    const start = process.cpuUsage();
    for (let repeat = 0; repeat < REPEATS; repeat++) step();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000 / REPEATS;
  };
  return Math.min(...Array.from({ length: ROUNDS }, round));
}

function timeRsa(): number {
  const { privateKey: key } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const blinded = randomBytes(256).fill(0, 0, 1);
  return fastest(() => privateDecrypt({ key, padding: constants.RSA_NO_PADDING }, blinded));
}

function timeWasm(): Figures {
  wasm.initSync({ module: readFileSync(distPath('core/wasm-cash_bg.wasm')) });
  const [x, secret] = [wasm.newKeySecret(), wasm.newAccountSecret()];
  const key = wasm.makeKey(x, 1, 'EUR', Uint32Array.of(1, 2, 3, 4));
  const identity = wasm.accountIdentity(secret);
  const session = new wasm.SigningSession(x, identity);
  const opening = session.opening();
  const { draft, challenge, spendKey } = wasm.blindCoin(key, identity, opening);
  const answer = session.answer(challenge);
  const { coin, seed } = wasm.finishCoin(key, identity, draft, answer);
  const bill = wasm.makeBill(secret, randomBytes(32), 1, 'EUR', new Uint8Array());
  const held = concat([coin, seed, spendKey]);
  const payment = wasm.makePayment(secret, bill, held);
  return {
    wasm_withdraw_ms: fastest(() => [
      wasm.blindCoin(key, identity, opening),
      wasm.finishCoin(key, identity, draft, answer),
    ]),
    wasm_pay_ms: fastest(() => wasm.makePayment(secret, bill, held)),
    wasm_check_one_coin_payment_ms: fastest(() => wasm.verifyPayment(payment, key)),
  };
}

/** The median by the clock, for one coin and both parties. */
async function timePhases(context: Context, url: string): Promise<Figures> {
  const customers = customersOf(context, url);
  const bank = bankAt({ ...customers.deps(), url });
  const keys = await bank.keys();
  const times = new Map<string, number[]>();
  async function phase<T>(name: string, work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    times.set(name, [...(times.get(name) ?? []), performance.now() - start]);
    return result;
  }
  for (let life = 0; life < LIVES; life++) {
    const till = await customers.till();
    const wallet = await phase('setup', () => customers.wallet(0));
    await creditAccount(context, wallet.account, 1);
    await phase('withdraw', () => wallet.withdraw(1));
    const payment = await phase('pay', async () => {
      const paid = await wallet.pay((await till.bill({ amount: 1, context: '' })).bill);
      await till.accept(paid);
      return paid;
    });
    await phase('deposit', () => bank.deposit(keys, payment));
  }
  const median = (all: number[]): number => all.sort((a, b) => a - b)[LIVES >> 1] as number;
  return Object.fromEntries([...times].map(([name, all]) => [`whole_${name}_ms`, median(all)]));
}

export async function run(): Promise<Figures> {
  const native = runNative<Native>('cash', 'cash');
  const rsa = timeRsa();
  return {
    bank_vs_rsa2048: (native.bank_withdraw_ms + native.check_coin_ms) / rsa,
    bank_one_coin_vs_rsa2048:
      (native.bank_withdraw_one_coin_ms + native.check_one_coin_payment_ms) / rsa,
    check_vs_multiply: native.check_coin_ms / native.multiply_ms,
    check_one_coin_vs_multiply: native.check_one_coin_payment_ms / native.multiply_ms,
    rsa2048_ms: rsa,
    ...native,
    ...timeWasm(),
    ...(await withTemporaryBank(timePhases)),
  };
}
