// A rider's request: it goes to the drivers near her zone, and their replies come back combined.
import { randomInt } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import * as core from '#core/ride.js';
import { fromBase64, toBase64, toHex } from '../../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../../protocol/errors.ts';
import { inChunks } from '../../store/chunks.ts';
import { atomically } from '../../store/open.ts';
import { addCounts } from '../../store/ride/counts.ts';
import {
  countUse,
  insertRequest,
  queryOf,
  type RideRequest,
  repliesIn,
  requestByKey,
  seatsOf,
} from '../../store/ride/requests.ts';
import { sessionsIn, spendPass } from '../../store/ride/sessions.ts';
import type { Handler, Operator } from './operator.ts';
import { checkPass } from './passes.ts';
import { SILENT_MS } from './sessions.ts';

/** How long after its replies close a request can be answered and picked from. */
const REQUEST_LIFE_MS = 300_000;
/** Room to bisect around five junk replies among 4,096. */
const MAX_ANSWERS = 128;
/** S1's answer has a ciphertext for each driver. */
const MAX_S1_DRIVERS = 128;

export const request: Handler<'request'> = async (operator, key, { pass, query }) => {
  const { store, city, terms, settings } = operator;
  checkPass(operator, 'rider', key, pass);
  const bytes = fromBase64(query);
  const { mode, zone, driverBytes } = core.readRequest(city, bytes);
  if (mode !== terms.mode) {
    throw new Refusal('wrong_city', `this operator matches in ${terms.mode} mode`);
  }

  const now = operator.now();
  const near = await sessionsIn(store, [...city.nearZones(zone)], now - SILENT_MS);
  const drivers = sample(
    near,
    Math.min(settings.maxDrivers, mode === 's1' ? MAX_S1_DRIVERS : Infinity),
  );
  const seats = Array.from(core.assignSeats(city, mode, drivers.length), (seat, index) => ({
    seat,
    session: drivers[index] as string,
  }));
  const { day, band } = pass;
  await atomically(store, async (tx) => {
    const use = await spendPass(tx, { key, day, purpose: toHex(core.sha256(bytes)) });
    if (use === 'reused') throw new Refusal('token_spent', 'this pass opened another request');
    if (use === 'again') return;
    const closes_at = operator.now() + settings.replyMs;
    const row = { key, zone, band, closes_at, answers: 0, picks: 0 };
    await insertRequest(tx, { ...row, query: bytes, driver_bytes: driverBytes }, seats);
    await addCounts(tx, { day, zone, requests: 1, drivers: seats.length });
  });
  return {};
};

function sample(all: readonly string[], most: number): string[] {
  const kept = [...all];
  while (kept.length > most) kept.splice(randomInt(kept.length), 1);
  return kept;
}

export async function liveRequest({ store, now }: Operator, key: string): Promise<RideRequest> {
  const found = await requestByKey(store, key);
  if (found && now() < found.closes_at + REQUEST_LIFE_MS) return found;
  throw new Refusal('not_found', 'this request has expired');
}

export const answer: Handler<'answer'> = async (operator, key, { seats }) => {
  const { store, city } = operator;
  const { closes_at } = await liveRequest(operator, key);
  if (operator.now() < closes_at && (await seatsOf(store, key, 'silent')).length > 0) {
    return { answer: null };
  }
  if (!(await countUse(store, key, 'answers', MAX_ANSWERS))) {
    throw new Refusal('forbidden', `a request gets at most ${MAX_ANSWERS} answers`);
  }

  const wanted = seats && new Set(seats);
  const replied = (await seatsOf(store, key, 'replied')).filter(
    (seat) => wanted?.has(seat) ?? true,
  );
  const combiner = new core.Combiner(city, await queryOf(store, key));
  for (const chunk of inChunks(replied, operator.terms.mode === 'table' ? 500 : 16)) {
    for (const { seat, reply } of await repliesIn(store, key, chunk)) {
      try {
        combiner.add(seat, reply as Uint8Array);
      } catch (error) {
        // A malformed reply costs its sender her seat, and nobody else anything.
        if (!asRefusal(error)) throw error;
      }
    }
    await setImmediate();
  }
  return { answer: toBase64(combiner.finish()) };
};
