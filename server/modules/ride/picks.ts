// A pick holds one driver for one rider. Once she accepts, it carries their sealed messages.
import * as core from '#core/ride.js';
import { fromBase64, toBase64 } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { type InputOf, pickId } from '../../../protocol/ride/calls.ts';
import { MAX_MESSAGES } from '../../../protocol/ride/channel.ts';
import { MAX_PICKS, otherRole, type Role } from '../../../protocol/ride/terms.ts';
import { dayOf } from '../../../protocol/time.ts';
import { atomically, type Store } from '../../store/open.ts';
import { addCounts } from '../../store/ride/counts.ts';
import {
  insertMessages,
  insertPick,
  messagesFrom,
  pickById,
  type RidePick,
  updatePick,
} from '../../store/ride/picks.ts';
import { countUse, requestByKey, sessionInSeat } from '../../store/ride/requests.ts';
import {
  holdSession,
  releaseSession,
  sessionByKey,
  takeSession,
} from '../../store/ride/sessions.ts';
import { liveRequest } from './match.ts';
import type { Handler } from './operator.ts';

/** How often a quiet ride is marked as alive, which keeps it from being erased. */
const ALIVE_MS = 300_000;

export const pick: Handler<'pick'> = async (operator, key, { seat, commitment }) => {
  const { store, settings } = operator;
  const request = await liveRequest(operator, key);
  const driver = await sessionInSeat(store, key, seat);
  const session = driver && (await sessionByKey(store, driver));
  if (!session) throw new Refusal('driver_taken', 'no driver is in this seat');

  const id = pickId(core, key, seat, commitment);
  const now = operator.now();
  const until = now + settings.acceptMs;
  await atomically(store, async (tx) => {
    const isNew = await insertPick(tx, {
      id,
      rider: key,
      driver: session.key,
      seat,
      commitment,
      rider_band: request.band,
      driver_band: session.band,
      state: 'offered',
      offered_until: until,
      rider_sent: 0,
      driver_sent: 0,
      seen_at: now,
    });
    if (!isNew) return;
    if (!(await countUse(tx, key, 'picks', MAX_PICKS))) {
      throw new Refusal('forbidden', `a request gets at most ${MAX_PICKS} picks`);
    }
    if (!(await holdSession(tx, session.key, { pick: id, held_until: until }, now))) {
      throw new Refusal('driver_taken', 'this driver is no longer free');
    }
  });
  return { band: session.band };
};

export const accept: Handler<'accept'> = async ({ store, now }, key, { pick: id }) => {
  await atomically(store, async (tx) => {
    const offered = await updatePick(tx, id, { seen_at: now() });
    if (offered?.driver !== key) throw new Refusal('not_found', 'this session has no such pick');
    if (offered.state === 'open') return;
    // A pick that is closed no longer holds her.
    if (!(await takeSession(tx, key, id, now()))) {
      throw new Refusal('conflict', 'this offer has lapsed');
    }
    await updatePick(tx, id, { state: 'open' });
    const request = await requestByKey(tx, offered.rider);
    if (request) await addCounts(tx, { day: dayOf(now()), zone: request.zone, accepted: 1 });
  });
  return {};
};

export const relay: Handler<'relay'> = async ({ store, now }, key, input) => {
  let line = await pickById(store, input.pick);
  if (!line || (key !== line.rider && key !== line.driver)) {
    throw new Refusal('not_found', 'there is no such pick');
  }
  const role: Role = key === line.rider ? 'rider' : 'driver';
  const time = now();
  const isNews = input.messages.length > 0 || input.close || hasLapsed(line, time);
  if (isNews || time - line.seen_at >= ALIVE_MS) {
    line = await atomically(store, (tx) => write(tx, role, input, time));
  }

  const heard = await messagesFrom(store, line.id, otherRole(role), input.received);
  const awaited = line[`${otherRole(role)}_sent`] > input.received;
  // The next message was erased unread, and those after it make no sense alone.
  if (awaited && heard[0]?.number !== input.received) return { state: 'closed', messages: [] };
  return { state: line.state, messages: heard.map(({ body }) => toBase64(body)) };
};

function hasLapsed({ state, offered_until }: RidePick, now: number): boolean {
  return state === 'offered' && offered_until <= now;
}

async function write(
  tx: Store,
  sender: Role,
  { pick: id, sent, messages, close }: InputOf<'relay'>,
  now: number,
): Promise<RidePick> {
  const line = await updatePick(tx, id, { seen_at: now });
  if (!line) throw new Refusal('not_found', 'there is no such pick');
  const stored = line[`${sender}_sent`];
  if (sent > stored || sent + messages.length > MAX_MESSAGES) {
    throw new Refusal('bad_request', `the next message is number ${stored}, of ${MAX_MESSAGES}`);
  }
  if (line.state === 'offered' && messages.length > 0) {
    throw new Refusal('conflict', 'the driver has not accepted');
  }

  const fresh = line.state === 'open' ? messages.slice(stored - sent) : [];
  if (fresh.length > 0) {
    await insertMessages(
      tx,
      fresh.map((body, index) => ({
        pick: id,
        sender,
        number: stored + index,
        body: fromBase64(body),
        sent_at: now,
      })),
    );
  }
  const state = close || hasLapsed(line, now) ? 'closed' : line.state;
  if (state === 'closed') await releaseSession(tx, line.driver, id);
  const change = { state, [`${sender}_sent`]: stored + fresh.length };
  return (await updatePick(tx, id, change)) as RidePick;
}
