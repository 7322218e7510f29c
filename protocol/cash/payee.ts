// Asking for money and checking it, with no network and no state. A payee must remember its bills,
// and deliver once for each.
import { fromHex, fromUtf8, toHex, toUtf8 } from '../bytes.ts';
import { Refusal } from '../errors.ts';
import { openDocument, type Signed } from '../signed.ts';
import { dayOf } from '../time.ts';
import { checkAmount } from './amounts.ts';
import { armor, unarmor } from './armor.ts';
import type { CashCore, OfferTerms } from './core.ts';
import { type CoinKey, coinKey, type Keyring, keyBytes, requireLive } from './keys.ts';
import { RECEIPT, type Receipt } from './messages.ts';

const MAX_CONTEXT_BYTES = 2000;

/** All that the bank learns of a sale. */
export interface Offer {
  id: string;
  bank: string;
  payee: string;
  amount: number;
  currency: string;
}

export interface Charge {
  /** In cents. */
  amount: number;
  /** What it is for. The payer sees it, and the bank does not. */
  context: string;
}

export interface CheckedPayment {
  id: string;
  offer: Offer;
  /** The offer's amount, or more if the payer had no exact sum. */
  total: number;
  coins: { id: string; key: CoinKey }[];
}

export function accountOf(core: CashCore, secret: Uint8Array): string {
  return toHex(core.signingPublicKey(core.loginSecret(secret)));
}

function offerFrom({ id, bank, payee, amount, currency }: OfferTerms): Offer {
  return { id: toHex(id), bank: toHex(bank), payee: toHex(payee), amount, currency };
}

function checkContext(context: Uint8Array): Uint8Array {
  if (context.length <= MAX_CONTEXT_BYTES) return context;
  throw new Refusal('too_large', `a bill's text has at most ${MAX_CONTEXT_BYTES} bytes`);
}

/** `id` is its offer's. */
export function makeBill(
  core: CashCore,
  { bank, currency }: Keyring,
  secret: Uint8Array,
  { amount, context }: Charge,
): { id: string; bill: string } {
  const text = checkContext(toUtf8(context));
  const bytes = core.makeBill(secret, fromHex(bank), checkAmount(amount), currency, text);
  return { id: toHex(core.readBill(bytes).offer.id), bill: armor('bill', bytes) };
}

/** What a bill says, if its payee signed all of it. */
export function readBill(core: CashCore, bill: string): Offer & Charge {
  const { offer, context } = core.readBill(unarmor('bill', bill));
  return { ...offerFrom(offer), context: fromUtf8(checkContext(context)) };
}

/** The offer that a payment claims to pay. Its coins are not checked. */
export function offerOf(core: CashCore, payment: string): Offer {
  return offerFrom(core.readPayment(unarmor('payment', payment)).offer);
}

export function requireBank(keys: Keyring, { bank, currency }: Offer): void {
  if (bank === keys.bank && currency === keys.currency) return;
  throw new Refusal('wrong_bank', `the offer is for another bank or currency than ${keys.name}'s`);
}

/** Checks everything but dates and revocations. */
export function verifyPayment(core: CashCore, keys: Keyring, payment: string): CheckedPayment {
  const bytes = unarmor('payment', payment);
  const read = core.readPayment(bytes);
  const offer = offerFrom(read.offer);
  requireBank(keys, offer);
  const coins = read.coins.map(({ id, kid }) => ({
    id: toHex(id),
    key: coinKey(keys, toHex(kid)),
  }));
  const total = core.verifyPayment(bytes, keyBytes(coins.map(({ key }) => key)));
  return { id: toHex(read.id), offer, total, coins };
}

/** All that can be checked offline. The caller checks that `offer.id` is an unpaid bill of its own. */
export function checkPayment(
  core: CashCore,
  keys: Keyring,
  payment: string,
  time: number,
): CheckedPayment {
  const checked = verifyPayment(core, keys, payment);
  for (const { key } of checked.coins) requireLive(key, 'payEnd', dayOf(time));
  return checked;
}

/** The receipt, if the bank signed it. */
export function openReceipt(core: CashCore, keys: Keyring, signed: Signed): Receipt {
  const signers = keys.receipts.revoked ? [] : [{ name: keys.name, key: keys.receipts.key }];
  const receipt = openDocument(core, RECEIPT, signed, signers);
  if (receipt.bank === keys.bank) return receipt;
  throw new Refusal('wrong_bank', 'the receipt is from another bank');
}
