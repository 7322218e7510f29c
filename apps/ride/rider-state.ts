// What the rider's app saves.
import { z } from 'zod';
import { Hash, PublicKey } from '../../protocol/bytes.ts';
import { Band, Cents } from '../../protocol/ride/terms.ts';
import { Car } from '../../protocol/ride/tickets.ts';
import { Signed } from '../../protocol/signed.ts';
import { Member, type Outcome } from './app.ts';
import { Line } from './line.ts';
import { Ticket } from './tickets.ts';
import { Trip } from './trip.ts';

const Candidate = z.object({ seat: z.int(), metres: z.number(), claim: z.base64() });

/** One pick, and all that follows if it holds. */
const Attempt = z.object({
  /** What is awaited. `fee`, `boarding` and `rest` wait for the person. */
  step: z.enum([
    'picking',
    'calling',
    'greeting',
    'agreeing',
    'fee',
    'booking',
    'boarding',
    'riding',
    'rest',
    'receipt',
  ]),
  candidate: Candidate,
  commitment: Hash,
  /** Of the channel's key, until the driver's is known. */
  secret: z.base64(),
  line: Line,
  band: Band.nullable(),
  driver: z.object({ key: PublicKey, car: Car, cell: z.int() }).nullable(),
  record: z.object({ id: Hash, signed: Signed }).nullable(),
  due: z.object({ bill: z.string(), amount: Cents }).nullable(),
});
export type Attempt = z.infer<typeof Attempt>;

const Request = z.object({
  trip: Trip,
  ticket: Ticket,
  secret: z.base64(),
  /** Until the operator has it. */
  query: z.base64().nullable(),
  /** The answers still to fetch: for all seats (null), or for some. */
  wanted: z.array(z.array(z.int()).nullable()),
  candidates: z.array(Candidate),
  picks: z.int(),
  attempt: Attempt.nullable(),
});
export type Request = z.infer<typeof Request>;

export const RiderState = Member.extend({ request: Request.nullable() });
export type RiderState = z.infer<typeof RiderState>;

export function endRequest(state: RiderState, kind: Outcome['kind'], detail = ''): void {
  const attempt = state.request?.attempt;
  if (attempt) state.partings.push(attempt.line);
  const isAgreed = attempt && attempt.step !== 'agreeing';
  state.outcome = { kind, detail, record: (isAgreed && attempt.record?.id) || null };
  state.request = null;
}
