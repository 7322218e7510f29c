// What the driver's app saves.
import { z } from 'zod';
import { Hash, hex, PublicKey } from '../../protocol/bytes.ts';
import { Offer } from '../../protocol/ride/calls.ts';
import { Band } from '../../protocol/ride/terms.ts';
import { Member, type Outcome } from './app.ts';
import { Line, newLine } from './line.ts';
import { Ticket } from './tickets.ts';
import { Trip } from './trip.ts';

const Session = z.object({
  ticket: Ticket,
  /** `reply` until the operator has it. With no `opening`, the request could not be answered. */
  replies: z.array(
    z.object({
      request: PublicKey,
      reply: z.base64().nullable(),
      opening: z.base64().nullable(),
      at: z.number(),
    }),
  ),
  offer: Offer.extend({ at: z.number(), opening: z.base64(), accepted: z.boolean() }).nullable(),
});
export type Session = z.infer<typeof Session>;

const Job = z.object({
  /** What is awaited. `riding` waits for the person. */
  step: z.enum(['key', 'greeting', 'trip', 'fee', 'boarding', 'riding', 'rest']),
  ticket: Ticket,
  /** Of the channel's key, until the rider's is known. */
  secret: z.base64(),
  opening: z.base64(),
  line: Line,
  band: Band,
  rider: PublicKey.nullable(),
  /** `bill` is the id of the bill to be paid next. */
  deal: z.object({ record: Hash, trip: Trip, bill: z.string() }).nullable(),
});
export type Job = z.infer<typeof Job>;

export const DriverState = Member.extend({
  online: z.boolean(),
  /** The nearest junction's. It never leaves the device. */
  position: z.object({ lon: z.number(), lat: z.number() }).nullable(),
  /** What her replies say, and since when. */
  shown: z.object({ city: Hash, cell: z.int(), zone: z.int(), at: z.number() }).nullable(),
  session: Session.nullable(),
  /** The key of a session to end. */
  leaving: hex(32).nullable(),
  job: Job.nullable(),
});
export type DriverState = z.infer<typeof DriverState>;

export function endJob(state: DriverState, kind: Outcome['kind'], detail = ''): void {
  if (!state.job) return;
  state.partings.push(state.job.line);
  state.outcome = { kind, detail, record: state.job.deal?.record ?? null };
  state.job = null;
}

export function decline({ session, partings }: DriverState): void {
  if (!session?.offer) return;
  partings.push(newLine(session.offer.pick, session.ticket));
  session.offer = null;
}

export function goOffline(state: DriverState): void {
  decline(state);
  state.leaving = state.session?.ticket.secret ?? state.leaving;
  state.session = null;
  state.online = false;
}
