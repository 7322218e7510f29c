// From a request to a pick.
import { fromBase64, toBase64, toHex } from '../../protocol/bytes.ts';
import { pickId } from '../../protocol/ride/calls.ts';
import { MAX_PICKS } from '../../protocol/ride/terms.ts';
import type { App } from './app.ts';
import { finalRefusal, newLine } from './line.ts';
import { type Attempt, endRequest, type Request, type RiderState } from './rider-state.ts';
import { keyOf } from './tickets.ts';

/** Many may be taken by the time they are tried, but not this many. */
const CANDIDATES_KEPT = 64;

export async function search(app: App, state: RiderState, request: Request): Promise<boolean> {
  const { ticket, query, attempt } = request;
  try {
    if (query) {
      await app.operator.call('request', ticket.secret, { pass: ticket.pass, query });
      request.query = null;
    } else if (request.wanted.length > 0) {
      return await rank(app, request);
    } else if (attempt) {
      await reserve(app, request, attempt);
    } else if (!choose(app, request)) {
      endRequest(state, 'no_driver');
    }
  } catch (error) {
    endRequest(state, 'failed', finalRefusal(error).message);
  }
  return true;
}

/** False while drivers can still reply. */
async function rank({ core, operator }: App, request: Request): Promise<boolean> {
  const seats = request.wanted[0] ?? undefined;
  const reply = await operator.call('answer', request.ticket.secret, { seats }).catch((error) => {
    // Junk has used up the request's answers. The drivers found so far will have to do.
    if (seats && finalRefusal(error).code === 'forbidden') return null;
    throw error;
  });
  if (!reply) {
    request.wanted = [];
    return true;
  }
  if (reply.answer === null) return false;

  const { city } = await operator.service();
  const { candidates, retry } = core.pick(
    city,
    fromBase64(request.secret),
    fromBase64(reply.answer),
  );
  request.wanted = [...request.wanted.slice(1), ...retry.map((half) => [...half.seats])];
  request.candidates = [
    ...request.candidates,
    ...candidates.map(({ seat, metres, claim }) => ({ seat, metres, claim: toBase64(claim) })),
  ]
    .sort((one, other) => one.metres - other.metres)
    .slice(0, CANDIDATES_KEPT);
  return true;
}

function choose(app: App, request: Request): boolean {
  const { core } = app;
  const candidate = request.candidates.shift();
  if (!candidate || request.picks === MAX_PICKS) return false;
  const offer = core.offerChannel();
  const commitment = toHex(offer.commitment);
  const pick = pickId(core, keyOf(app, request.ticket.secret), candidate.seat, commitment);
  request.attempt = {
    step: 'picking',
    candidate,
    commitment,
    secret: toBase64(offer.secret),
    line: newLine(pick, request.ticket),
    band: null,
    driver: null,
    record: null,
    due: null,
  };
  return true;
}

async function reserve({ operator }: App, request: Request, attempt: Attempt): Promise<void> {
  const { candidate, commitment } = attempt;
  try {
    const input = { seat: candidate.seat, commitment };
    attempt.band = (await operator.call('pick', request.ticket.secret, input)).band;
    attempt.step = 'calling';
    request.picks++;
  } catch (error) {
    if (finalRefusal(error).code !== 'driver_taken') throw error;
    request.attempt = null;
  }
}
