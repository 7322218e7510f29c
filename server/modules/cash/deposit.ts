// Deposits. A coin is credited once, and one that comes again in another payment names its owner.
import * as core from '#core/cash.js';
import { fromHex, toHex } from '../../../protocol/bytes.ts';
import { totalOf } from '../../../protocol/cash/amounts.ts';
import { unarmor } from '../../../protocol/cash/armor.ts';
import { requireLive } from '../../../protocol/cash/keys.ts';
import { RECEIPT, type Receipt } from '../../../protocol/cash/messages.ts';
import { type CheckedPayment, verifyPayment } from '../../../protocol/cash/payee.ts';
import { type Signed, signDocument } from '../../../protocol/signed.ts';
import { findAccount, freezeAccount, lockAccounts, post } from '../../store/cash/accounts.ts';
import { type Case, insertCase, insertClaims } from '../../store/cash/cases.ts';
import { countCoins, haltKey, lockKeys } from '../../store/cash/keys.ts';
import {
  findReceipt,
  findSpent,
  insertReceipt,
  insertSpent,
  type Spent,
  type StoredReceipt,
} from '../../store/cash/spent.ts';
import { atomically, type Store } from '../../store/open.ts';
import { noAccount } from './accounts.ts';
import type { Bank } from './bank.ts';
import { halted, overdrawnKey, requireRunning } from './halts.ts';

/** Anyone may hand a payment in. The offer's payee is credited, and a repeat gets the same receipt. */
export async function deposit(bank: Bank, text: string): Promise<Signed> {
  const { store, log } = bank.context;
  const keys = await bank.keys();
  const payment = verifyPayment(core, keys, text);
  const secret = await bank.secret(keys.receipts.kid);
  const bytes = unarmor('payment', text);
  const outcome = await atomically(store, (tx) => record(tx, payment, bytes, bank.today()));
  if ('overdrawn' in outcome) {
    log.error({ kid: outcome.overdrawn }, 'a coin key took back more than it issued; revoke it');
    throw halted(outcome.overdrawn);
  }
  const { id: offer, payee, amount } = payment.offer;
  const { credited, claimed } = outcome;
  const sale = { payment: payment.id, offer, payee, amount, credited, claimed };
  const receipt: Receipt = { version: 1, bank: keys.bank, ...sale };
  return signDocument(core, RECEIPT, receipt, secret);
}

async function record(
  tx: Store,
  { id: payment, offer: { payee }, coins, total }: CheckedPayment,
  bytes: Uint8Array,
  day: number,
): Promise<StoredReceipt | { overdrawn: string }> {
  const counts = await lockKeys(
    tx,
    coins.map(({ key }) => key.kid),
  );
  const earlier = await findReceipt(tx, payment);
  if (earlier) return earlier;
  for (const { key } of coins) requireLive(key, 'depositEnd', day);
  requireRunning(counts);

  const spent = await findSpent(
    tx,
    coins.map(({ id }) => id),
  );
  const fresh = coins.filter(({ id }) => !spent.some(({ coin }) => coin === id));
  const freshKids = fresh.map(({ key }) => key.kid);
  const cases = await expose(tx, spent, bytes, day);
  const accounts = await lockAccounts(tx, [payee, ...cases.map(({ account }) => account)]);
  if (!accounts.some(({ id }) => id === payee)) throw noAccount(payee);
  const overdrawn = overdrawnKey(counts, freshKids);
  if (overdrawn) {
    await haltKey(tx, overdrawn);
    return { overdrawn };
  }

  for (const found of cases) {
    await insertCase(tx, found);
    await freezeAccount(tx, found.account);
  }
  // Two payments reveal a coin's secrets, so whoever holds them can invent more. No claim is paid.
  const claims = coins
    .filter((coin) => !fresh.includes(coin))
    .map(({ id, key }) => {
      const accused = cases.find(({ coin }) => coin === id)?.account ?? null;
      return { payment, coin: id, payee, cents: key.value, accused };
    });
  await insertClaims(tx, claims);

  const credited = totalOf(fresh.map(({ key }) => key));
  await insertSpent(
    tx,
    fresh.map(({ id, key }) => ({ coin: id, kid: key.kid, payment })),
  );
  await countCoins(tx, 'deposited', freshKids);
  await post(tx, { kind: 'deposit', reference: payment, account: payee, cents: credited, day });
  const keep_until = Math.max(...coins.map(({ key }) => key.reclaimEnd));
  const receipt = { payment, bytes, credited, claimed: total - credited, keep_until };
  await insertReceipt(tx, receipt);
  return receipt;
}

/** The owner of each coin that an earlier payment also held. */
async function expose(tx: Store, spent: Spent[], second: Uint8Array, day: number): Promise<Case[]> {
  const cases: Case[] = [];
  for (const { coin, payment } of spent) {
    const first = payment === null ? undefined : (await findReceipt(tx, payment))?.bytes;
    if (!first) continue;
    const { u, identity } = core.exposeSpender(first, second, fromHex(coin));
    const owner = await findAccount(tx, 'identity', toHex(identity));
    if (owner) cases.push({ account: owner.id, day, coin, u: toHex(u), first, second });
  }
  return cases;
}
