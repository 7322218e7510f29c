// What rider and driver have in common: an account, each day's tickets, and one way of moving on.
//
// An app moves in steps. A step holds the lock, sends only what was saved before it began, and is
// saved whole or not at all. So after a reload or a lost reply it is simply taken again.
import { z } from 'zod';
import type { Core } from '#core/wasm-ride.js';
import { Hash, hex, PublicKey, toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { AccountView } from '../../protocol/ride/calls.ts';
import { Band, type Role } from '../../protocol/ride/terms.ts';
import { Car } from '../../protocol/ride/tickets.ts';
import { type Clock, Day, dayOf } from '../../protocol/time.ts';
import type { Saved } from '../shared/saved.ts';
import type { Deps } from './deps.ts';
import {
  type History,
  type HistoryActions,
  historyActions,
  openHistory,
  syncHistory,
} from './history.ts';
import { finalRefusal, Line } from './line.ts';
import { type Operator, operatorAt } from './operator.ts';
import { fetchTickets, keyOf, newOrder, Order, Ticket } from './tickets.ts';

/** How soon an app that got no tickets asks again: if it awaits approval, and otherwise. */
const PENDING_MS = 3000;
const REFUSED_MS = 60_000;

export interface App {
  role: Role;
  core: Core;
  cash: Deps['cash'];
  now: Clock;
  operator: Operator;
  history: Saved<History>;
  /** Why there are no tickets, and when to ask again. */
  held: { until: number; why: Refusal } | null;
}

export function openApp(role: Role, deps: Deps): App {
  const { core, cash, now, shelf } = deps;
  return {
    role,
    core,
    cash,
    now,
    operator: operatorAt(deps),
    history: openHistory(shelf, role),
    held: null,
  };
}

export const Outcome = z.object({
  /** `cancelled` is by us, and `left` by the other side. */
  kind: z.enum(['paid', 'no_driver', 'cancelled', 'left', 'failed']),
  detail: z.string(),
  record: Hash.nullable(),
});
export type Outcome = z.infer<typeof Outcome>;

export const Member = z.object({
  version: z.literal(1),
  account: z
    .object({
      secret: hex(32),
      car: Car.optional(),
      /** Null until the operator has confirmed the enrolment. */
      status: AccountView.shape.status.nullable(),
      band: Band,
    })
    .nullable(),
  order: Order.nullable(),
  /** The day and the key of the tickets. */
  issued: z.object({ day: Day, key: PublicKey }).nullable(),
  tickets: z.array(Ticket),
  /** Lines to close, with their last messages. */
  partings: z.array(Line),
  /** How the last ride ended, until the person has seen it. */
  outcome: Outcome.nullable(),
});
export type Member = z.infer<typeof Member>;

export function newMember(): Member {
  return {
    version: 1,
    account: null,
    order: null,
    issued: null,
    tickets: [],
    partings: [],
    outcome: null,
  };
}

export function newAccount({ core }: App, car?: Car): Member['account'] {
  return { secret: toHex(core.newSigningKey()), car, status: null, band: 1 };
}

/** Takes steps for as long as `step` says that another is due at once. */
async function run<State extends Member>(
  app: App,
  store: Saved<State>,
  step: (state: State) => Promise<boolean>,
): Promise<void> {
  while (await store.update((state) => (state.partings[0] ? part(app, state) : step(state))));
}

async function part({ operator }: App, state: Member): Promise<true> {
  const { secret, pick, sent, outbox, received } = state.partings.shift() as Line;
  await operator
    .call('relay', secret, { pick, sent, messages: outbox, received, close: true })
    .catch(finalRefusal);
  return true;
}

/** Names the account to the operator, so an app does it unasked only between rides. */
async function sync(app: App, { account }: Member): Promise<void> {
  if (!account) return;
  const { secret, car } = account;
  if (!account.status) await app.operator.call('enrol', secret, { role: app.role, car });
  const { status, band } = await syncHistory(app, secret);
  Object.assign(account, { status, band });
}

export async function hasTodaysTickets(app: App, { issued }: Member): Promise<boolean> {
  const { terms } = await app.operator.service();
  return issued?.day === dayOf(app.now()) && issued.key === terms.passKey;
}

/** One step towards today's tickets. `admit` is asked if the operator wants an attestation. */
export async function renewTickets(
  app: App,
  state: Member,
  admit?: (secret: string) => Promise<void>,
): Promise<boolean> {
  const { account, order } = state;
  const day = dayOf(app.now());
  if (!account) return false;
  if (order?.day !== day) {
    state.order = newOrder(app, day);
    return true;
  }
  if (app.held && app.now() < app.held.until) return false;
  try {
    const { terms } = await app.operator.refresh();
    await sync(app, state);
    state.tickets = await fetchTickets(app, account, order).catch(async (error) => {
      if (finalRefusal(error).code !== 'attestation_required' || !admit) throw error;
      await admit(account.secret);
      return fetchTickets(app, account, order);
    });
    Object.assign(state, { order: null, issued: { day, key: terms.passKey } });
    app.held = null;
    return true;
  } catch (error) {
    const waitMs = account.status === 'pending' ? PENDING_MS : REFUSED_MS;
    app.held = { until: app.now() + waitMs, why: finalRefusal(error) };
    return false;
  }
}

export async function takeTicket(app: App, state: Member): Promise<Ticket> {
  if (!(await hasTodaysTickets(app, state))) {
    throw app.held?.why ?? new Refusal('forbidden', "this app does not have today's passes yet");
  }
  const ticket = state.tickets.shift();
  if (ticket) return ticket;
  throw new Refusal('forbidden', "today's passes are used up; new ones come at midnight UTC");
}

/** What a page shows of the account. */
export interface MemberView {
  account: {
    key: string;
    status: AccountView['status'] | null;
    band: number;
    car?: Car | undefined;
  } | null;
  passes: number;
  outcome: Outcome | null;
}

export function memberView(app: App, { account, issued, tickets, outcome }: Member): MemberView {
  const passes = issued?.day === dayOf(app.now()) ? tickets.length : 0;
  if (!account) return { account, passes, outcome };
  const { secret, ...shown } = account;
  return { account: { key: keyOf(app, secret), ...shown }, passes, outcome };
}

/** What a person can do in either app. */
export interface MemberActions extends HistoryActions {
  role: Role;
  operator: Operator;
  /** Does whatever is due. Call it about once a second. After a failure, call it again. */
  tick(): Promise<void>;
  /** Why the operator gives no passes, if it does not. */
  heldBecause(): Refusal | undefined;
  /** Sends the claims that are due, and fetches the account's status and cases. */
  refresh(): Promise<void>;
  /** Puts away the last ride's outcome. */
  dismiss(): Promise<void>;
}

export function memberActions<State extends Member>(
  app: App,
  store: Saved<State>,
  step: (state: State) => Promise<boolean>,
): MemberActions {
  return {
    ...historyActions(app),
    role: app.role,
    operator: app.operator,
    tick: () => run(app, store, step),
    heldBecause: () => app.held?.why,
    refresh: () => store.update((state) => sync(app, state)),
    dismiss: () => store.update((state) => void Object.assign(state, { outcome: null })),
  };
}
