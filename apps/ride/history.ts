// Past rides, and what their records are submitted for. A claim waits here until the next day, so
// that its time says nothing about the ride's.
import { z } from 'zod';
import { fromBase64, fromUtf8, Hash, Signature, toBase64, toUtf8 } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { parse } from '../../protocol/parse.ts';
import type { AccountView } from '../../protocol/ride/calls.ts';
import {
  CaseView,
  Claim,
  FIRST_LETTER_COUNTER,
  MAX_LETTERS,
  Statement,
} from '../../protocol/ride/claims.ts';
import { Cents, CLAIM_DAYS, type Role } from '../../protocol/ride/terms.ts';
import { Car } from '../../protocol/ride/tickets.ts';
import { Signed } from '../../protocol/signed.ts';
import { Day, dayOf } from '../../protocol/time.ts';
import { type Saved, type Shelf, saved } from '../shared/saved.ts';
import type { App } from './app.ts';
import { finalRefusal } from './line.ts';

const PastRide = z.object({
  /** Of its record. */
  id: Hash,
  record: Signed,
  day: Day,
  fare: Cents,
  metres: z.int(),
  channel: z.base64(),
  car: Car.optional(),
  /** The rider's: the booking fee's bill, and its payment. */
  feeBill: z.string().optional(),
  fee: z.string().optional(),
  boarded: Signature.optional(),
  receipt: Signature.optional(),
  claims: z.array(z.object({ claim: Claim, sent: z.boolean(), refused: z.string().optional() })),
  /** Our side of a lost item's mailbox, and our answers to cases, by their ids. */
  letters: z.array(z.string()),
  responses: z.record(Hash, z.string()),
});
export type PastRide = z.infer<typeof PastRide>;

const History = z.object({
  version: z.literal(1),
  rides: z.array(PastRide),
  cases: z.array(CaseView),
});
export type History = z.infer<typeof History>;

export function openHistory(shelf: Shelf, role: Role): Saved<History> {
  return saved(shelf, `ride-${role}-history`, History, () => ({
    version: 1,
    rides: [],
    cases: [],
  }));
}

/** Like {@link amendRide}, it can be repeated, as the step that calls it may be. */
export function addRide(
  { history }: App,
  ride: Omit<PastRide, 'claims' | 'letters' | 'responses'>,
): Promise<void> {
  return history.update(({ rides }) => {
    if (rides.some(({ id }) => id === ride.id)) return;
    rides.unshift({ ...ride, claims: [], letters: [], responses: {} });
  });
}

export function amendRide(
  { history }: App,
  id: string | null,
  amend: (ride: PastRide) => unknown,
): Promise<void> {
  return history.update(({ rides }) => {
    const ride = rides.find((one) => one.id === id);
    if (!ride) throw new Refusal('not_found', 'there is no such ride');
    amend(ride);
  });
}

export function syncHistory(app: App, secret: string): Promise<AccountView> {
  const { operator, history } = app;
  const today = dayOf(app.now());
  return history.update(async (state) => {
    // A case can be opened on a ride's last day, and lasts as long again.
    state.rides = state.rides.filter(({ day }) => day >= today - 2 * CLAIM_DAYS - 2);
    for (const { record, claims } of state.rides.filter(({ day }) => day < today)) {
      for (const entry of claims.filter(({ sent }) => !sent)) {
        const refusal = await operator
          .call('claim', secret, { record, claim: entry.claim })
          .then(() => undefined, finalRefusal);
        // This device's clock is ahead.
        if (refusal?.code === 'too_early') continue;
        Object.assign(entry, { sent: true, refused: refusal?.message });
      }
    }

    let view = await operator.call('account', secret, {});
    const answers = view.cases.flatMap((one) => {
      const ride = state.rides.find(({ id }) => id === one.record);
      return ride && one.state === 'open' ? answersTo(app, secret, one, ride) : [];
    });
    for (const answer of answers) await answer().catch(finalRefusal);
    if (answers.length > 0) view = await operator.call('account', secret, {});
    state.cases = view.cases;
    return view;
  });
}

function answersTo(
  { core, role, operator }: App,
  secret: string,
  { id, kind, response, letters }: CaseView,
  { record, boarded, channel, ...ride }: PastRide,
): (() => Promise<unknown>)[] {
  if (kind === 'lost_item') {
    const delivered = letters.filter(({ sender }) => sender === role).length;
    return ride.letters.slice(delivered).map((text, index) => () => {
      const number = delivered + index;
      const sealed = core.sealMessage(
        fromBase64(channel),
        FIRST_LETTER_COUNTER + number,
        toUtf8(text),
      );
      return operator.call('letter', secret, { case: id, number, body: toBase64(sealed) });
    });
  }
  if (kind === 'no_show' && role === 'driver' && boarded) {
    return [() => operator.call('refute', secret, { record, boarded })];
  }
  const statement = ride.responses[id];
  const isNew = statement !== undefined && statement !== response;
  return isNew ? [() => operator.call('respond', secret, { case: id, statement })] : [];
}

export interface Letter {
  mine: boolean;
  text: string;
  sent: boolean;
}

export interface RideView extends PastRide {
  cases: CaseView[];
  mailbox: Letter[];
}

/** Each is saved at once, and sent by the first `refresh` or new day that may send it. */
export interface HistoryActions {
  /** Newest first. */
  rides(): Promise<RideView[]>;
  rate(ride: string, stars: number): Promise<void>;
  dispute(ride: string, statement: string): Promise<void>;
  reportNoShow(ride: string): Promise<void>;
  /** About a lost item. The first letter opens the mailbox. */
  write(ride: string, text: string): Promise<void>;
  respond(ride: string, to: string, statement: string): Promise<void>;
}

export function historyActions(app: App): HistoryActions {
  function addClaim(ride: PastRide, claim: Claim): void {
    if (ride.claims.some((entry) => entry.claim.purpose === claim.purpose)) {
      throw new Refusal(
        'conflict',
        `this ride already has your ${claim.purpose.replace('_', ' ')}`,
      );
    }
    ride.claims.push({ claim: parse(Claim, claim, 'the claim'), sent: false });
  }

  return {
    async rides() {
      const { rides, cases } = await app.history.read();
      return rides.map((ride) => {
        const its = cases.filter(({ record }) => record === ride.id);
        return { ...ride, cases: its, mailbox: mailboxOf(app, ride, its) };
      });
    },
    rate: (id, stars) => amendRide(app, id, (ride) => addClaim(ride, { purpose: 'rating', stars })),
    dispute: (id, statement) =>
      amendRide(app, id, (ride) => addClaim(ride, { purpose: 'dispute', statement })),
    reportNoShow: (id) =>
      amendRide(app, id, (ride) => {
        const bill = ride.feeBill;
        if (!bill || !ride.fee) throw new Refusal('bad_request', 'no booking fee was paid');
        addClaim(ride, { purpose: 'no_show', bill, payment: ride.fee });
      }),
    write: (id, text) =>
      amendRide(app, id, (ride) => {
        if (ride.letters.length === MAX_LETTERS) {
          throw new Refusal('too_large', `a mailbox takes ${MAX_LETTERS} messages from each side`);
        }
        if (ride.letters.length === 0) addClaim(ride, { purpose: 'lost_item' });
        ride.letters.push(parse(Statement, text, 'the message'));
      }),
    respond: (id, to, statement) =>
      amendRide(app, id, (ride) => {
        ride.responses[to] = parse(Statement, statement, 'the answer');
      }),
  };
}

function mailboxOf({ core, role }: App, ride: PastRide, cases: CaseView[]): Letter[] {
  const letters = cases.find(({ kind }) => kind === 'lost_item')?.letters ?? [];
  const read = (number: number, body: string): string => {
    try {
      const counter = FIRST_LETTER_COUNTER + number;
      return fromUtf8(core.openMessage(fromBase64(ride.channel), counter, fromBase64(body)));
    } catch {
      return '(This message was altered on its way.)';
    }
  };
  const delivered = letters.map(({ sender, number, body }) => {
    const mine = sender === role;
    return { mine, sent: true, text: mine ? (ride.letters[number] ?? '') : read(number, body) };
  });
  const waiting = ride.letters.slice(delivered.filter(({ mine }) => mine).length);
  return [...delivered, ...waiting.map((text) => ({ mine: true, sent: false, text }))];
}
