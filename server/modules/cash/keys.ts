// Making and revoking the bank's keys. Each of these needs the root key.
import * as core from '#core/cash.js';
import { toHex } from '../../../protocol/bytes.ts';
import { DENOMINATIONS } from '../../../protocol/cash/amounts.ts';
import { cashDirectory, type Keyring, type Listing } from '../../../protocol/cash/keys.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { dayOf } from '../../../protocol/time.ts';
import type { Context } from '../../context.ts';
import { insertKeys } from '../../store/cash/keys.ts';
import { atomically } from '../../store/open.ts';
import { publishKeys } from '../key-directory.ts';
import { bankOf } from './bank.ts';
import { DEFAULT_SCHEDULE, type Schedule } from './schedule.ts';

interface NewKey {
  terms: Listing;
  secret: Uint8Array;
}

const directory = cashDirectory(core);

function coinKey(value: number, currency: string, ends: number[]): NewKey {
  const secret = core.newKeySecret();
  const key = toHex(core.makeKey(secret, value, currency, Uint32Array.from(ends)));
  return { terms: { kind: 'coin', key }, secret };
}

function receiptKey({ name, currency }: Pick<Keyring, 'name' | 'currency'>): NewKey {
  const secret = core.newSigningKey();
  const receiptKey = toHex(core.signingPublicKey(secret));
  return { terms: { kind: 'bank', name, currency, receiptKey }, secret };
}

function periodKeys(currency: string, firstDay: number, schedule: Schedule): NewKey[] {
  return Array.from({ length: schedule.periods }, (_, period) => {
    const withdraw = firstDay + (period + 1) * schedule.withdrawDays;
    const pay = withdraw + schedule.payDays;
    const deposit = pay + schedule.depositDays;
    const ends = [withdraw, pay, deposit, deposit + schedule.reclaimDays];
    return DENOMINATIONS.map((value) => coinKey(value, currency, ends));
  }).flat();
}

async function publish(
  context: Context,
  root: Uint8Array,
  add: NewKey[],
  revoke: string[] = [],
): Promise<Keyring> {
  const coins = add.flatMap(({ terms }) => (terms.kind === 'coin' ? directory.kidOf(terms) : []));
  await atomically(context.store, async (store) => {
    await publishKeys({ keys: context.keys, store }, directory, root, { add, revoke });
    if (coins.length > 0) await insertKeys(store, coins);
  });
  for (const { secret } of add) secret.fill(0);
  return bankOf(context).keys();
}

/** Lists the bank and its first periods. */
export function foundBank(
  context: Context,
  root: Uint8Array,
  bank: Pick<Keyring, 'name' | 'currency'>,
  schedule: Schedule = DEFAULT_SCHEDULE,
): Promise<Keyring> {
  const coins = periodKeys(bank.currency, dayOf(context.now()), schedule);
  return publish(context, root, [receiptKey(bank), ...coins]);
}

/** Adds periods after the last one, or from today if that is over. */
export async function rotateKeys(
  context: Context,
  root: Uint8Array,
  schedule: Schedule,
): Promise<Keyring> {
  const { currency, coins } = await bankOf(context).keys();
  const ends = [...coins.values()].map(({ withdrawEnd }) => withdrawEnd);
  const firstDay = Math.max(dayOf(context.now()), ...ends);
  return publish(context, root, periodKeys(currency, firstDay, schedule));
}

/** Revokes keys, and lists a fresh one in place of each that was still signing. */
export async function revokeKeys(
  context: Context,
  root: Uint8Array,
  kids: string[],
): Promise<Keyring> {
  const keys = await bankOf(context).keys();
  const revoke = [...new Set(kids)];
  const fresh = revoke.flatMap((kid) => {
    if (kid === keys.receipts.kid) return receiptKey(keys);
    const key = keys.coins.get(kid);
    if (!key || key.revoked) throw new Refusal('not_found', `no live key has the id ${kid}`);
    const ends = [key.withdrawEnd, key.payEnd, key.depositEnd, key.reclaimEnd];
    return dayOf(context.now()) < key.withdrawEnd ? coinKey(key.value, key.currency, ends) : [];
  });
  return publish(context, root, fresh, revoke);
}
