// What the payee's side needs of the cash core, which WASM and the addon both have.
import type { SigningCore } from '../signed.ts';

export interface OfferTerms {
  id: Uint8Array;
  bank: Uint8Array;
  payee: Uint8Array;
  amount: number;
  currency: string;
}

/** Each date is the first day on which that step is no longer possible. */
export interface KeyTerms {
  /** In cents. */
  value: number;
  currency: string;
  withdrawEnd: number;
  payEnd: number;
  depositEnd: number;
  reclaimEnd: number;
}

export interface CashCore extends SigningCore {
  loginSecret(secret: Uint8Array): Uint8Array;
  makeRegistration(secret: Uint8Array, bank: Uint8Array): Uint8Array;
  checkRegistration(registration: Uint8Array): { bank: Uint8Array; account: Uint8Array };
  readKey(key: Uint8Array): KeyTerms & { kid: Uint8Array };
  makeBill(
    secret: Uint8Array,
    bank: Uint8Array,
    amount: number,
    currency: string,
    context: Uint8Array,
  ): Uint8Array;
  readBill(bill: Uint8Array): { offer: OfferTerms; context: Uint8Array };
  readPayment(payment: Uint8Array): {
    id: Uint8Array;
    offer: OfferTerms;
    coins: { id: Uint8Array; kid: Uint8Array }[];
  };
  verifyPayment(payment: Uint8Array, keys: Uint8Array): number;
  verifyGuilt(
    registration: Uint8Array,
    first: Uint8Array,
    second: Uint8Array,
    keys: Uint8Array,
    coin: Uint8Array,
    u: Uint8Array,
  ): void;
}
