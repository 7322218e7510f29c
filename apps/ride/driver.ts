// The driver's app.
import { toBase64 } from '../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { parse } from '../../protocol/parse.ts';
import { Car } from '../../protocol/ride/tickets.ts';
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
} from './app.ts';
import type { DriverDeps } from './deps.ts';
import { openSession, serve } from './driver-session.ts';
import { DriverState, decline, endJob, goOffline, type Job } from './driver-state.ts';
import { finish, talk } from './driver-talk.ts';
import { finalRefusal, proximityCode } from './line.ts';
import type { Trip } from './trip.ts';

export interface DriverView extends MemberView {
  online: boolean;
  position: DriverState['position'];
  /** The cell that her replies show, while a session is open. */
  cell: number | null;
  /** `band` is the rider's. */
  offer: { band: number; until: number; accepted: boolean } | null;
  ride: { step: Job['step']; band: number; trip: Trip | null; code: string | null } | null;
}

export interface Driver extends MemberActions {
  view(): Promise<DriverView>;
  /** Opens an account at the operator's bank too. */
  join(car: Omit<Car, 'payee'>): Promise<void>;
  moveTo(lon: number, lat: number): Promise<void>;
  setOnline(online: boolean): Promise<void>;
  accept(): Promise<void>;
  decline(): Promise<void>;
  /** They have arrived: asks for the rest of the fare. */
  finish(): Promise<void>;
  cancel(): Promise<void>;
}

export function openDriver(deps: DriverDeps): Driver {
  const { till, attester } = deps;
  const app = Object.assign(openApp('driver', deps), { till });
  const { core, operator } = app;
  const store = saved(deps.shelf, 'ride-driver', DriverState, () => ({
    ...newMember(),
    online: false,
    position: null,
    shown: null,
    session: null,
    leaving: null,
    job: null,
  }));

  async function admit(secret: string): Promise<void> {
    if (!attester)
      throw new Refusal('attestation_required', 'this operator admits only attested vehicles');
    const { rootKey } = await operator.service();
    const attestation = await attester(
      await operator.call('challenge', secret, {}),
      `ride:${rootKey}`,
      'day',
    );
    await operator.call('attest', secret, { attestation: toBase64(attestation) });
  }

  async function step(state: DriverState): Promise<boolean> {
    const { leaving, job, session } = state;
    if (leaving) {
      await operator.call('leave', leaving, {}).catch(finalRefusal);
      state.leaving = null;
      return true;
    }
    if (job) return talk(app, state, job);
    if (session) return serve(app, state, session);
    if (!(await hasTodaysTickets(app, state))) {
      const isDue = await renewTickets(app, state, admit);
      if (await hasTodaysTickets(app, state)) await depositOver(0);
      return isDue;
    }
    if (!state.online) return false;
    await depositOver(0.8);
    return openSession(app, state);
  }

  /** A deposit tells the bank the time, so it waits for a new day or a nearly full till. */
  async function depositOver(share: number): Promise<void> {
    const view = await till.view();
    if (!view || view.undeposited <= share * view.limit) return;
    await till.deposit().catch((error) => {
      // The payments stay in the till, and she can drive while the bank is down.
      if (!asRefusal(error)) throw error;
    });
  }

  return {
    ...memberActions(app, store, step),
    async view() {
      const state = await store.read();
      const { online, position, shown, session, job } = state;
      const offer = session?.offer;
      return {
        ...memberView(app, state),
        online,
        position,
        cell: session && shown ? shown.cell : null,
        offer: offer
          ? { band: offer.band, until: offer.at + offer.expiresInMs, accepted: offer.accepted }
          : null,
        ride: job && {
          step: job.step,
          band: job.band,
          trip: job.deal?.trip ?? null,
          code: job.step === 'boarding' ? proximityCode(core, job.line) : null,
        },
      };
    },

    async join(details) {
      const named = parse(Car.omit({ payee: true }), details, 'the car');
      const { terms } = await operator.refresh();
      const payee = await till.join(terms.bank ?? deps.server);
      await store.update((state) => {
        state.account ??= newAccount(app, { ...named, payee });
      });
    },

    async moveTo(lon, lat) {
      const place = (await operator.service()).city.locate(lon, lat);
      await store.update((state) => {
        state.position = { lon: place.lon, lat: place.lat };
      });
    },

    setOnline: (online) =>
      store.update((state) => {
        if (!online) return goOffline(state);
        if (!state.position) throw new Refusal('bad_request', 'set your position first');
        Object.assign(state, { online, outcome: null });
      }),

    accept: () =>
      store.update(({ session }) => {
        if (session?.offer) session.offer.accepted = true;
      }),

    decline: () => store.update(decline),
    finish: () => store.update((state) => finish(app, state)),
    cancel: () => store.update((state) => endJob(state, 'cancelled')),
  };
}
