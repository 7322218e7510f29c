// The operator's routes. Each takes a signed document, and its signer is the caller. A call may
// be repeated: it has its effect once.
import { z } from 'zod';
import {
  attestationSchema,
  MAX_ATTESTED_BODY_BYTES,
  vehicleChallengeSchema,
} from '../attest/gate.ts';
import { base64, Hash, PublicKey, Signature } from '../bytes.ts';
import { type DocumentKind, documentId, Signed, type SigningCore } from '../signed.ts';
import { Day } from '../time.ts';
import { MAX_MESSAGES, MAX_SEALED_BYTES } from './channel.ts';
import { CaseView, Claim, LetterNumber, SealedLetter, Statement } from './claims.ts';
import { Band, DAILY_TICKETS, Role } from './terms.ts';
import { Car, Pass } from './tickets.ts';

const KB = 1024;
export const MAX_QUERY_BYTES = 1024 * KB;
const MAX_REPLY_BYTES = 128 * KB;
export const MAX_ANSWER_BYTES = 16 * 1024 * KB;
const MAX_DRIVERS = 4096;
/** How many requests a driver is given, and replies to, in one poll. */
export const CALLS_PER_POLL = 4;

export interface Call<In, Out> {
  path: string;
  kind: DocumentKind<In>;
  reply: z.ZodType<Out>;
  maxBytes: number;
}

function call<Shape extends z.ZodRawShape, Out>(
  name: string,
  shape: Shape,
  reply: z.ZodType<Out>,
  maxBytes = 8 * KB,
): Call<z.infer<z.ZodObject<Shape>>, Out> {
  const schema = z.object({ version: z.literal(1), ...shape }) as z.ZodType as z.ZodType<
    z.infer<z.ZodObject<Shape>>
  >;
  return { path: `/v1/ride/${name}`, kind: { name: `ride call ${name}`, schema }, reply, maxBytes };
}

export const AccountView = z.object({
  status: z.enum(['pending', 'active', 'banned']),
  band: Band,
  cases: z.array(CaseView),
});
export type AccountView = z.infer<typeof AccountView>;

const Done = z.object({});
const Seat = z.int32().min(0);
const Count = z.int().min(0).max(MAX_MESSAGES);
const Messages = z.array(base64(MAX_SEALED_BYTES)).max(MAX_MESSAGES);
const Passes = base64(4 * KB);

export const Offer = z.object({
  pick: Hash,
  request: PublicKey,
  commitment: Hash,
  band: Band,
  expiresInMs: z.int(),
});
export type Offer = z.infer<typeof Offer>;

export const CALLS = {
  // Signed by an account's key
  enrol: call('enrol', { role: Role, car: Car.optional() }, AccountView),
  account: call('account', {}, AccountView),
  challenge: call('challenge', {}, vehicleChallengeSchema),
  attest: call('attest', { attestation: attestationSchema }, Done, MAX_ATTESTED_BODY_BYTES),
  tickets: call(
    'tickets',
    { day: Day, passes: Passes, certificates: z.array(PublicKey).max(DAILY_TICKETS.driver) },
    z.object({ band: Band, passes: Passes, certificates: z.array(Signed) }),
    16 * KB,
  ),
  claim: call('claim', { record: Signed, claim: Claim }, Done, 96 * KB),
  respond: call('respond', { case: Hash, statement: Statement }, Done),
  refute: call('refute', { record: Signed, boarded: Signature }, Done),
  letter: call('letter', { case: Hash, number: LetterNumber, body: SealedLetter }, Done),

  // Signed by the key of a driver's pass
  poll: call(
    'poll',
    {
      pass: Pass,
      zone: z.uint32(),
      replies: z
        .array(z.object({ request: PublicKey, reply: base64(MAX_REPLY_BYTES) }))
        .max(CALLS_PER_POLL),
    },
    z.object({
      calls: z
        .array(z.object({ request: PublicKey, seat: Seat, query: base64(MAX_QUERY_BYTES) }))
        .max(CALLS_PER_POLL),
      offer: Offer.nullable(),
    }),
    2 * CALLS_PER_POLL * MAX_REPLY_BYTES,
  ),
  accept: call('accept', { pick: Hash }, Done),
  leave: call('leave', {}, Done),

  // Signed by the key of a rider's pass
  request: call(
    'request',
    { pass: Pass, query: base64(MAX_QUERY_BYTES) },
    Done,
    2 * MAX_QUERY_BYTES,
  ),
  answer: call(
    'answer',
    { seats: z.array(Seat).max(MAX_DRIVERS).optional() },
    z.object({ answer: base64(MAX_ANSWER_BYTES).nullable() }),
    64 * KB,
  ),
  pick: call('pick', { seat: Seat, commitment: Hash }, z.object({ band: Band })),

  // Signed by either
  relay: call(
    'relay',
    { pick: Hash, sent: Count, messages: Messages, received: Count, close: z.boolean() },
    z.object({ state: z.enum(['offered', 'open', 'closed']), messages: Messages }),
    4 * MAX_SEALED_BYTES,
  ),
};

export type CallName = keyof typeof CALLS;
export type InputOf<Name extends CallName> = z.infer<(typeof CALLS)[Name]['kind']['schema']>;
export type ReplyOf<Name extends CallName> = z.infer<(typeof CALLS)[Name]['reply']>;

/** GET, with no credential: the city file, by its hash. */
export function cityPath(hash: string): string {
  return `/v1/ride/city/${hash}`;
}

/** `request` is the key of the rider's pass. The id is also the context of the pick's channel. */
export function pickId(
  core: SigningCore,
  request: string,
  seat: number,
  commitment: string,
): string {
  return documentId(core, `ride pick ${request} ${seat} ${commitment}`);
}
