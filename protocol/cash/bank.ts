// The bank's public routes, as a wallet, a till or another server calls them. Each call may be
// repeated without harm.
import type { z } from 'zod';
import { fromHex, toHex } from '../bytes.ts';
import { Refusal } from '../errors.ts';
import { KeyChain, keysRoute, MAX_CHAIN_BYTES } from '../key-directory.ts';
import { type Fetch, remote } from '../remote.ts';
import { type DocumentKind, Signed, signDocument } from '../signed.ts';
import type { Clock } from '../time.ts';
import { armor, unarmor } from './armor.ts';
import type { CashCore } from './core.ts';
import { type Keyring, keyringOf } from './keys.ts';
import {
  ACCOUNT,
  AccountState,
  ANSWER,
  Answered,
  type AnswerRequest,
  CASH_ROUTES,
  type Login,
  OPEN,
  Opened,
  RECLAIM,
  type Receipt,
  Reclaimed,
  type ReclaimRequest,
  SPENT_PAGE,
  SpentPage,
} from './messages.ts';
import { accountOf, openReceipt } from './payee.ts';

const MAX_SPENT_PAGES = 100_000;

type Fields<Request> = Omit<Request, keyof Login>;

export interface Deposited {
  receipt: Receipt;
  /** For anyone to check with `openReceipt`. */
  signed: Signed;
}

export interface Bank {
  /** With `bank`, only that bank's keys. `saved` is for `keyringOf`. */
  keys(bank?: string): Promise<Keyring & { saved: KeyChain }>;
  /** Opens the account if need be, and gives its id. */
  register(keys: Keyring, secret: Uint8Array): Promise<string>;
  account(keys: Keyring, secret: Uint8Array): Promise<AccountState>;
  open(keys: Keyring, secret: Uint8Array, kids: string[]): Promise<Opened>;
  answer(keys: Keyring, secret: Uint8Array, request: Fields<AnswerRequest>): Promise<Answered>;
  /** Deliver only if the receipt's `credited` is at least its `amount`. */
  deposit(keys: Keyring, payment: string): Promise<Deposited>;
  /** Page by page, every deposited coin of the period that has this `withdrawEnd`. */
  spent(period: number): AsyncIterable<string[]>;
  reclaim(keys: Keyring, secret: Uint8Array, request: Fields<ReclaimRequest>): Promise<Reclaimed>;
}

export function bankAt(deps: { core: CashCore; url: string; fetch: Fetch; now: Clock }): Bank {
  const { core, now } = deps;
  const server = remote(deps.fetch, deps.url);

  /** A route whose requests the account signs. */
  function signedRoute<Request extends Login, Reply>(
    path: string,
    kind: DocumentKind<Request>,
    reply: z.ZodType<Reply>,
  ): (keys: Keyring, secret: Uint8Array, fields: Fields<Request>) => Promise<Reply> {
    return ({ bank }, secret, fields) => {
      const account = accountOf(core, secret);
      const request = { version: 1, bank, account, time: Math.floor(now()), ...fields } as Request;
      return server.post(path, signDocument(core, kind, request, core.loginSecret(secret)), reply);
    };
  }
  const account = signedRoute(CASH_ROUTES.account, ACCOUNT, AccountState);
  const open = signedRoute(CASH_ROUTES.open, OPEN, Opened);

  return {
    async keys(bank) {
      const saved = await server.get(keysRoute('cash'), KeyChain, MAX_CHAIN_BYTES);
      return { ...keyringOf(core, saved, bank), saved };
    },
    async register({ bank }, secret) {
      const registration = toHex(core.makeRegistration(secret, fromHex(bank)));
      await server.post(CASH_ROUTES.register, { version: 1, registration }, AccountState.partial());
      return accountOf(core, secret);
    },
    account: (keys, secret) => account(keys, secret, {}),
    open: (keys, secret, kids) => open(keys, secret, { kids }),
    answer: signedRoute(CASH_ROUTES.answer, ANSWER, Answered),
    reclaim: signedRoute(CASH_ROUTES.reclaim, RECLAIM, Reclaimed),
    async deposit(keys, text) {
      const bytes = unarmor('payment', text);
      const { id, offer } = core.readPayment(bytes);
      const request = { version: 1, payment: armor('payment', bytes) };
      const signed = await server.post(CASH_ROUTES.deposit, request, Signed);
      const receipt = openReceipt(core, keys, signed);
      if (receipt.payment !== toHex(id) || receipt.offer !== toHex(offer.id)) {
        throw new Refusal('bad_reply', "the bank's receipt is for another payment");
      }
      return { receipt, signed };
    },
    async *spent(period) {
      let after = '';
      for (let page = 0; page < MAX_SPENT_PAGES; page++) {
        const path = `${CASH_ROUTES.spent}?period=${period}&after=${after}`;
        const { ids } = await server.get(path, SpentPage);
        yield ids;
        const last = ids[SPENT_PAGE - 1];
        if (!last) return;
        if (last <= after) break;
        after = last;
      }
      throw new Refusal('bad_reply', "the bank's list of spent coins does not end");
    },
  };
}
