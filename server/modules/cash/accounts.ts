// Opening accounts, knowing their requests, and moving money into and out of the bank.
import * as core from '#core/cash.js';
import { fromHex, toHex } from '../../../protocol/bytes.ts';
import { checkAmount, formatCents, MAX_TRANSFER } from '../../../protocol/cash/amounts.ts';
import type { Keyring } from '../../../protocol/cash/keys.ts';
import { type Login, MAX_SKEW_MS } from '../../../protocol/cash/messages.ts';
import { Refusal } from '../../../protocol/errors.ts';
import {
  type DocumentKind,
  openDocument,
  peekDocument,
  type Signed,
} from '../../../protocol/signed.ts';
import {
  type Account,
  findAccount,
  findTransfer,
  insertAccount,
  lockAccounts,
  post,
} from '../../store/cash/accounts.ts';
import { atomically, type Store } from '../../store/open.ts';
import type { Bank } from './bank.ts';

/** A request that its account signed, with the keys as they were when it came. */
export interface Caller<Request> {
  request: Request;
  account: Account;
  keys: Keyring;
}

/** Registering the same account again changes nothing. */
export async function register(bank: Bank, registration: string): Promise<{ account: string }> {
  const { store } = bank.context;
  const registered = core.checkRegistration(fromHex(registration));
  if (toHex(registered.bank) !== (await bank.keys()).bank) {
    throw new Refusal('wrong_bank', 'the registration is for another bank');
  }
  const [id, identity] = [toHex(registered.account), toHex(registered.identity)];
  await insertAccount(store, { id, identity, registration, balance: 0, frozen: 0 });
  if ((await findAccount(store, 'id', id))?.identity === identity) return { account: id };
  throw new Refusal('conflict', 'this identity or login key belongs to another account');
}

export function noAccount(id: string): Refusal {
  return new Refusal('not_found', `the bank has no account ${id}`);
}

export async function authenticate<Request extends Login>(
  bank: Bank,
  kind: DocumentKind<Request>,
  signed: Signed,
): Promise<Caller<Request>> {
  const { store, now } = bank.context;
  const key = peekDocument(kind, signed).account;
  const request = openDocument(core, kind, signed, [{ name: 'its account', key }]);
  const keys = await bank.keys();
  if (request.bank !== keys.bank)
    throw new Refusal('wrong_bank', 'the request is for another bank');
  if (Math.abs(request.time - now()) > MAX_SKEW_MS) {
    throw new Refusal('stale_request', "this device's clock is over 5 minutes from the bank's");
  }
  const account = await findAccount(store, 'id', key);
  if (!account) throw noAccount(key);
  return { request, account, keys };
}

export async function lockAccount(tx: Store, id: string): Promise<Account> {
  const [account] = await lockAccounts(tx, [id]);
  if (!account) throw noAccount(id);
  return account;
}

export function requireFunds({ balance, frozen }: Account, cents: number, currency: string): void {
  if (frozen) throw new Refusal('account_frozen', 'the account is frozen: it spent a coin twice');
  if (balance < cents) {
    const [held, needed] = [balance, cents].map((sum) => formatCents(sum, currency));
    throw new Refusal('insufficient_funds', `the account holds ${held}, and this needs ${needed}`);
  }
}

/** Stands in for a bank transfer: in if `cents` is positive, else out. It gives the new balance. */
export async function transfer(
  bank: Bank,
  account: string,
  cents: number,
  reference: string = crypto.randomUUID(),
): Promise<number> {
  checkAmount(Math.abs(cents), MAX_TRANSFER);
  const { currency } = await bank.keys();
  return atomically(bank.context.store, async (tx) => {
    const holder = await lockAccount(tx, account);
    const earlier = await findTransfer(tx, reference);
    if (earlier?.account === account && earlier.cents === cents) return holder.balance;
    if (earlier) throw new Refusal('conflict', 'another transfer has this reference');
    if (cents < 0) requireFunds(holder, -cents, currency);
    await post(tx, { kind: 'transfer', reference, account, cents, day: bank.today() });
    return holder.balance + cents;
  });
}
