// The bank's routes, and what goes over them. docs/cash-protocol.md explains each.
import { z } from 'zod';
import { Hash, hex, PublicKey } from '../bytes.ts';
import { publicPath } from '../modules.ts';
import type { DocumentKind } from '../signed.ts';
import { Cents, DENOMINATIONS, MAX_COINS } from './amounts.ts';
import { MAX_TEXT_LENGTH } from './armor.ts';

const BASE = publicPath('cash');

export const CASH_ROUTES = {
  register: `${BASE}/register`,
  account: `${BASE}/account`,
  open: `${BASE}/withdraw/open`,
  answer: `${BASE}/withdraw/answer`,
  deposit: `${BASE}/deposit`,
  spent: `${BASE}/spent`,
  reclaim: `${BASE}/reclaim`,
} as const;

export const MAX_REQUEST_BYTES = 65_536;
/** How far the time in a signed request may be from the bank's. */
export const MAX_SKEW_MS = 300_000;
/** How long the bank waits for a wallet's challenges. */
export const SESSION_MS = 30_000;
/** The ids in one page of the spent list. */
export const SPENT_PAGE = 10_000;

/** An account's login key. */
export const AccountId = PublicKey;
export const BillText = z.string().max(MAX_TEXT_LENGTH);
export const PaymentText = z.string().max(MAX_TEXT_LENGTH);
export const Registration = hex(225);

const version = z.literal(1);
const Scalar = hex(32);

/** At most one of something for each denomination. */
function round<T>(item: z.ZodType<T>): z.ZodArray<z.ZodType<T>> {
  return z.array(item).min(1).max(DENOMINATIONS.length);
}

/** What every request that an account signs begins with. */
export const Login = z.object({ version, bank: PublicKey, account: AccountId, time: z.int() });
export type Login = z.infer<typeof Login>;

export const RegisterRequest = z.object({ version, registration: Registration });

export const ACCOUNT: DocumentKind<Login> = { name: 'cash account request', schema: Login };
export const AccountState = z.object({ account: AccountId, balance: Cents, frozen: z.boolean() });
export type AccountState = z.infer<typeof AccountState>;

const OpenRequest = Login.extend({ kids: round(Hash) });
export type OpenRequest = z.infer<typeof OpenRequest>;
export const OPEN: DocumentKind<OpenRequest> = {
  name: 'cash opening request',
  schema: OpenRequest,
};

/** One opening for each kid that was asked for, in that order. */
export const Opened = z.object({
  sid: Hash,
  replica: z.string().max(300),
  openings: round(hex(96)),
});
export type Opened = z.infer<typeof Opened>;

const AnswerRequest = Login.extend({
  sid: Hash,
  challenges: round(z.object({ kid: Hash, challenge: Scalar })),
  /** The kids of the next round, to save a round trip. */
  next: round(Hash).optional(),
});
export type AnswerRequest = z.infer<typeof AnswerRequest>;
export const ANSWER: DocumentKind<AnswerRequest> = {
  name: 'cash answer request',
  schema: AnswerRequest,
};
export const Answered = z.object({ answers: round(Scalar), next: Opened.nullable() });
export type Answered = z.infer<typeof Answered>;

export const DepositRequest = z.object({ version, payment: PaymentText });

export const Receipt = z.object({
  version,
  bank: PublicKey,
  payment: Hash,
  offer: Hash,
  payee: AccountId,
  /** What the offer asked for. */
  amount: Cents,
  /** What the payee's balance gained. */
  credited: Cents,
  /** The worth of the coins that were spent before, for which the payee got nothing. */
  claimed: Cents,
});
export type Receipt = z.infer<typeof Receipt>;
export const RECEIPT: DocumentKind<Receipt> = { name: 'cash receipt', schema: Receipt };

/** In order. A full page has a successor. */
export const SpentPage = z.object({ ids: z.array(Hash).max(SPENT_PAGE) });

const ReclaimRequest = Login.extend({
  coins: z
    .array(z.object({ coin: hex(192), seed: hex(32) }))
    .min(1)
    .max(MAX_COINS),
});
export type ReclaimRequest = z.infer<typeof ReclaimRequest>;
export const RECLAIM: DocumentKind<ReclaimRequest> = {
  name: 'cash reclaim request',
  schema: ReclaimRequest,
};

/** `reclaimed` answers a repeat too. `unissued`: the bank has no unused record of the withdrawal. */
export const Reclaimed = z.object({ results: z.array(z.enum(['reclaimed', 'spent', 'unissued'])) });
export type Reclaimed = z.infer<typeof Reclaimed>;
