// A driver who is online: she replies to requests from her cell, until a pick is accepted.
import { fromBase64, fromHex, toBase64 } from '../../protocol/bytes.ts';
import { CALLS_PER_POLL, type Offer, type ReplyOf } from '../../protocol/ride/calls.ts';
import { dayOf } from '../../protocol/time.ts';
import { type App, hasTodaysTickets, takeTicket } from './app.ts';
import { type DriverState, goOffline, type Session } from './driver-state.ts';
import { finalRefusal, newLine } from './line.ts';

/** Her replies show a new cell at most this often, so nobody can tell when she crossed its edge. */
export const CELL_MS = 60_000;
/** An opening is kept for as long as its request can still be picked from. */
const OPENING_MS = 360_000;

export async function openSession(app: App, state: DriverState): Promise<boolean> {
  await app.operator.refresh();
  // The operator has new keys.
  if (!(await hasTodaysTickets(app, state))) return true;
  try {
    state.session = { ticket: await takeTicket(app, state), replies: [], offer: null };
  } catch (error) {
    stop(state, error);
  }
  return true;
}

function stop(state: DriverState, error: unknown): void {
  state.outcome = { kind: 'failed', detail: finalRefusal(error).message, record: null };
  goOffline(state);
}

export async function serve(app: App, state: DriverState, session: Session): Promise<boolean> {
  try {
    return await (session.offer?.accepted ? accept : poll)(app, state, session);
  } catch (error) {
    // The operator has ended the session, or its day or its key is over: the next pass opens another.
    const { code } = finalRefusal(error);
    const { terms } = await app.operator.refresh();
    const isOld =
      session.ticket.pass.day !== dayOf(app.now()) || state.issued?.key !== terms.passKey;
    if (code === 'token_spent' || isOld || state.shown?.city !== terms.city) state.session = null;
    // The operator's day has turned, and this device's is about to.
    else if (code !== 'stale_request') stop(state, error);
    return code !== 'stale_request' || isOld;
  }
}

async function shownCell(app: App, state: DriverState): Promise<{ cell: number; zone: number }> {
  const { city, terms } = await app.operator.service();
  const { position, shown } = state;
  const at = app.now();
  const current = shown?.city === terms.city ? shown : null;
  if (current && at - current.at < CELL_MS) return current;
  const { cell, zone } = city.locate(position?.lon ?? Number.NaN, position?.lat ?? Number.NaN);
  // The minutes run on whether she moves or not, or a change would tell when she moved.
  const since = current ? at - ((at - current.at) % CELL_MS) : at;
  state.shown = { city: terms.city, cell, zone, at: since };
  return state.shown;
}

async function poll(app: App, state: DriverState, session: Session): Promise<boolean> {
  const { ticket } = session;
  const { cell, zone } = await shownCell(app, state);
  const unsent = session.replies.filter(({ reply }) => reply).slice(0, CALLS_PER_POLL);
  const replies = unsent.map(({ request, reply }) => ({ request, reply: reply as string }));
  const { calls, offer } = await app.operator.call('poll', ticket.secret, {
    pass: ticket.pass,
    zone,
    replies,
  });
  for (const entry of unsent) entry.reply = null;
  session.replies = session.replies.filter(({ at }) => app.now() - at < OPENING_MS);

  const fresh = calls.filter(
    (call) => !session.replies.some(({ request }) => request === call.request),
  );
  for (const call of fresh) session.replies.push(await replyTo(app, call, cell));
  noteOffer(app, state, session, offer);
  return session.replies.some(({ reply }) => reply) || state.partings.length > 0;
}

async function replyTo(
  { core, operator, now }: App,
  { request, seat, query }: ReplyOf<'poll'>['calls'][number],
  cell: number,
): Promise<Session['replies'][number]> {
  const { city } = await operator.service();
  try {
    const { reply, opening } = core.reply(city, fromBase64(query), seat, cell);
    return { request, reply: toBase64(reply), opening: toBase64(opening), at: now() };
  } catch (error) {
    // The rider's bytes are junk, the driver has just left the area, or the city is new.
    if (finalRefusal(error).code === 'wrong_city') await operator.refresh();
    return { request, reply: null, opening: null, at: now() };
  }
}

function noteOffer(app: App, state: DriverState, session: Session, offer: Offer | null): void {
  if (offer?.pick === session.offer?.pick) return;
  const opening = session.replies.find(({ request }) => request === offer?.request)?.opening;
  session.offer = offer && opening ? { ...offer, opening, at: app.now(), accepted: false } : null;
  if (session.offer) state.outcome = null;
}

async function accept(
  { core, operator }: App,
  state: DriverState,
  session: Session,
): Promise<true> {
  const { ticket, offer } = session;
  const { pick, commitment, opening, band } = offer as NonNullable<Session['offer']>;
  try {
    await operator.call('accept', ticket.secret, { pick });
  } catch (error) {
    state.outcome = { kind: 'left', detail: finalRefusal(error).message, record: null };
    session.offer = null;
    return true;
  }
  const { secret, key } = core.acceptChannel(fromHex(commitment));
  const line = { ...newLine(pick, ticket), outbox: [toBase64(key)] };
  const unknown = { rider: null, deal: null };
  state.job = { step: 'key', ticket, secret: toBase64(secret), opening, line, band, ...unknown };
  state.session = null;
  return true;
}
