// A driver's anonymous session: her zone, the requests that await her, and her replies.
import * as core from '#core/ride.js';
import { fromBase64, toBase64 } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { CALLS_PER_POLL, type InputOf, type Offer } from '../../../protocol/ride/calls.ts';
import { atomically } from '../../store/open.ts';
import { pickById } from '../../store/ride/picks.ts';
import { callsFor, saveReply } from '../../store/ride/requests.ts';
import {
  insertSession,
  type Session,
  sessionByKey,
  spendPass,
  updateSession,
} from '../../store/ride/sessions.ts';
import type { Handler, Operator } from './operator.ts';
import { checkPass } from './passes.ts';

/** A poll is written down this often, so that most polls only read. */
const HEARTBEAT_MS = 10_000;
/** A driver who was silent for this long is asked nothing. */
export const SILENT_MS = 2.5 * HEARTBEAT_MS;

export const poll: Handler<'poll'> = async (operator, key, input) => {
  const { store, terms, zones } = operator;
  const { zone } = input;
  checkPass(operator, 'driver', key, input.pass);
  if (zone >= zones) throw new Refusal('bad_request', `the city has no zone ${zone}`);
  const session = (await sessionByKey(store, key)) ?? (await openSession(operator, key, input));
  if (!session || session.ended) throw new Refusal('token_spent', "this pass's session has ended");

  const now = operator.now();
  if (zone !== session.zone || now - session.seen_at >= HEARTBEAT_MS) {
    await updateSession(store, key, { zone, seen_at: now });
  }
  for (const { request, reply } of input.replies) {
    const bytes = fromBase64(reply);
    if (bytes.length !== core.replyBytes(terms.mode)) {
      throw new Refusal('bad_length', `a reply has ${core.replyBytes(terms.mode)} bytes`);
    }
    await saveReply(store, { request, session: key, reply: bytes }, now);
  }
  const calls = await callsFor(store, key, now, CALLS_PER_POLL);
  return {
    calls: calls.map(({ request, seat, query, driver_bytes }) => ({
      request,
      seat,
      query: toBase64(query.subarray(0, driver_bytes)),
    })),
    offer: await offerTo(operator, session),
  };
};

function openSession(
  { store, now }: Operator,
  key: string,
  { pass: { day, band }, zone }: InputOf<'poll'>,
): Promise<Session | undefined> {
  return atomically(store, async (tx) => {
    if ((await spendPass(tx, { key, day, purpose: 'session' })) === 'first') {
      const free = { pick: null, held_until: 0, ended: 0 };
      await insertSession(tx, { key, zone, band, seen_at: now(), ...free });
    }
    return sessionByKey(tx, key);
  });
}

async function offerTo({ store, now }: Operator, session: Session): Promise<Offer | null> {
  const expiresInMs = session.held_until - now();
  const pick = session.pick && expiresInMs > 0 ? await pickById(store, session.pick) : null;
  if (pick?.state !== 'offered') return null;
  const { id, rider, commitment, rider_band } = pick;
  return { pick: id, request: rider, commitment, band: rider_band, expiresInMs };
}

export const leave: Handler<'leave'> = async ({ store }, key) => {
  await updateSession(store, key, { ended: 1 });
  return {};
};
