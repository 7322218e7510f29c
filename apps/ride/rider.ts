// The rider's app.
import { toBase64 } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Car } from '../../protocol/ride/tickets.ts';
import { saved } from '../shared/saved.ts';
import {
  hasTodaysTickets,
  type MemberActions,
  type MemberView,
  memberActions,
  memberView,
  newAccount,
  newMember,
  openApp,
  renewTickets,
  takeTicket,
} from './app.ts';
import type { Deps } from './deps.ts';
import { amendRide } from './history.ts';
import { proximityCode, send, signHash } from './line.ts';
import { search } from './rider-search.ts';
import { type Attempt, endRequest, type Request, RiderState } from './rider-state.ts';
import { talk } from './rider-talk.ts';
import { quote, type Trip } from './trip.ts';

export interface RiderRide {
  step: 'searching' | Attempt['step'];
  trip: Trip;
  /** `metres` is how far the match took her to be. */
  driver: { car: Car; cell: number; band: number; metres: number } | null;
  /** The six digits, from booking on. */
  code: string | null;
  due: Attempt['due'];
}

export interface RiderView extends MemberView {
  ride: RiderRide | null;
}

export interface Rider extends MemberActions {
  view(): Promise<RiderView>;
  join(): Promise<void>;
  /** Refused if the map or the tariff has changed since `trip` was quoted. */
  request(trip: Trip): Promise<void>;
  /** Hands over the wallet's payment of a bill that was due. */
  pay(bill: string, payment: string): Promise<void>;
  /** She has compared the code at the car. */
  board(): Promise<void>;
  cancel(): Promise<void>;
}

export function openRider(deps: Deps): Rider {
  const app = openApp('rider', deps);
  const { core, operator } = app;
  const store = saved(deps.shelf, 'ride-rider', RiderState, () => ({
    ...newMember(),
    request: null,
  }));

  async function step(state: RiderState): Promise<boolean> {
    const { request } = state;
    if (!request) return !(await hasTodaysTickets(app, state)) && renewTickets(app, state);
    const { attempt } = request;
    return attempt && attempt.step !== 'picking'
      ? talk(app, state, request, attempt)
      : search(app, state, request);
  }
  const actions = memberActions(app, store, step);

  function rideView({ trip, attempt }: Request): RiderRide {
    if (!attempt) return { step: 'searching', trip, driver: null, code: null, due: null };
    const { step, driver, band, candidate, line, due } = attempt;
    const { metres } = candidate;
    return {
      step,
      trip,
      driver: driver && { car: driver.car, cell: driver.cell, band: band ?? 1, metres },
      code: step === 'boarding' ? proximityCode(core, line) : null,
      due,
    };
  }

  return {
    ...actions,
    async view() {
      const state = await store.read();
      return { ...memberView(app, state), ride: state.request && rideView(state.request) };
    },

    join: () =>
      store.update((state) => {
        state.account ??= newAccount(app);
      }),

    async request(trip) {
      if ((await store.read()).request) throw new Refusal('conflict', 'a ride is under way');
      const quoted = await operator.service();
      const service = await operator.refresh();
      const { city, terms } = service;
      const current =
        terms.city === quoted.terms.city && quote(service, trip.pickup, trip.destination);
      if (!current || current.fare !== trip.fare || current.fee !== trip.fee) {
        throw new Refusal(
          'stale_request',
          'the map or the tariff has changed; look at the new quote',
        );
      }
      await actions.tick();
      await store.update(async (state) => {
        if (state.request) throw new Refusal('conflict', 'a ride is under way');
        const ticket = await takeTicket(app, state);
        const { secret, request } = core.ask(city, terms.mode, trip.pickup);
        state.outcome = null;
        state.request = {
          trip: current,
          ticket,
          secret: toBase64(secret),
          query: toBase64(request),
          wanted: [null],
          candidates: [],
          picks: 0,
          attempt: null,
        };
      });
    },

    pay: (bill, payment) =>
      store.update(async (state) => {
        // It is her evidence of a no-show, even if the driver has left meanwhile.
        const booked = (await app.history.read()).rides.find((ride) => ride.feeBill === bill);
        if (booked)
          await amendRide(app, booked.id, (ride) => Object.assign(ride, { fee: payment }));
        const attempt = state.request?.attempt;
        if (attempt?.due?.bill !== bill) return;
        send(core, attempt.line, { type: booked ? 'fee' : 'rest', payment });
        Object.assign(attempt, { step: booked ? 'booking' : 'receipt', due: null });
      }),

    board: () =>
      store.update(async ({ request }) => {
        const attempt = request?.attempt;
        if (!request || !attempt?.record || attempt.step !== 'boarding') return;
        const boarded = signHash(core, request.ticket, 'boarded', attempt.record.id);
        await amendRide(app, attempt.record.id, (ride) => Object.assign(ride, { boarded }));
        send(core, attempt.line, { type: 'boarded', signature: boarded });
        attempt.step = 'riding';
      }),

    cancel: () =>
      store.update((state) => {
        if (state.request) endRequest(state, 'cancelled');
      }),
  };
}
