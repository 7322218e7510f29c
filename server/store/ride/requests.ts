// Requests, and the seats in which drivers reply to them. All of it is ciphertext but the zone.
import { inChunks } from '../chunks.ts';
import type { Store } from '../open.ts';

export interface RideRequest {
  /** The pass's one-time key. */
  key: string;
  zone: number;
  band: number;
  closes_at: number;
  /** How many answers and picks it has had. */
  answers: number;
  picks: number;
}

export interface Seat {
  request: string;
  seat: number;
  session: string;
  closes_at: number;
  reply: Uint8Array | null;
}

export interface RequestTables {
  /** Drivers need only the first `driver_bytes` of the query. */
  ride_requests: RideRequest & { query: Uint8Array; driver_bytes: number };
  ride_seats: Seat;
}

export async function insertRequest(
  tx: Store,
  request: RequestTables['ride_requests'],
  seats: readonly Pick<Seat, 'seat' | 'session'>[],
): Promise<void> {
  await tx.insertInto('ride_requests').values(request).execute();
  const shared = { request: request.key, closes_at: request.closes_at, reply: null };
  for (const chunk of inChunks(seats)) {
    await tx
      .insertInto('ride_seats')
      .values(chunk.map((seat) => ({ ...seat, ...shared })))
      .execute();
  }
}

export function requestByKey(store: Store, key: string): Promise<RideRequest | undefined> {
  return store
    .selectFrom('ride_requests')
    .select(['key', 'zone', 'band', 'closes_at', 'answers', 'picks'])
    .where('key', '=', key)
    .executeTakeFirst();
}

export async function queryOf(store: Store, key: string): Promise<Uint8Array> {
  const row = await store
    .selectFrom('ride_requests')
    .select('query')
    .where('key', '=', key)
    .executeTakeFirstOrThrow();
  return row.query;
}

/** Counts one more, unless the request has had `limit`. */
export async function countUse(
  store: Store,
  key: string,
  use: 'answers' | 'picks',
  limit: number,
): Promise<boolean> {
  const { numUpdatedRows } = await store
    .updateTable('ride_requests')
    .set((eb) => ({ [use]: eb(use, '+', 1) }))
    .where('key', '=', key)
    .where(use, '<', limit)
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

/** The open requests that await this driver, most urgent first. */
export function callsFor(
  store: Store,
  session: string,
  now: number,
  limit: number,
): Promise<{ request: string; seat: number; query: Uint8Array; driver_bytes: number }[]> {
  return store
    .selectFrom('ride_seats')
    .innerJoin('ride_requests', 'ride_requests.key', 'ride_seats.request')
    .select(['request', 'seat', 'query', 'driver_bytes'])
    .where('session', '=', session)
    .where('ride_seats.closes_at', '>', now)
    .where('reply', 'is', null)
    .orderBy('ride_seats.closes_at')
    .limit(limit)
    .execute();
}

/** The first reply stands. A late one is dropped. */
export async function saveReply(
  store: Store,
  { request, session, reply }: Pick<Seat, 'request' | 'session' | 'reply'>,
  now: number,
): Promise<void> {
  await store
    .updateTable('ride_seats')
    .set({ reply })
    .where('request', '=', request)
    .where('session', '=', session)
    .where('closes_at', '>', now)
    .where('reply', 'is', null)
    .execute();
}

/** In order of seat, which is random. */
export async function seatsOf(
  store: Store,
  request: string,
  which: 'replied' | 'silent',
): Promise<number[]> {
  const rows = await store
    .selectFrom('ride_seats')
    .select('seat')
    .where('request', '=', request)
    .where('reply', which === 'replied' ? 'is not' : 'is', null)
    .orderBy('seat')
    .execute();
  return rows.map(({ seat }) => seat);
}

export function repliesIn(
  store: Store,
  request: string,
  seats: readonly number[],
): Promise<Pick<Seat, 'seat' | 'reply'>[]> {
  return store
    .selectFrom('ride_seats')
    .select(['seat', 'reply'])
    .where('request', '=', request)
    .where('seat', 'in', seats)
    .execute();
}

/** The driver who replied from this seat. */
export async function sessionInSeat(
  store: Store,
  request: string,
  seat: number,
): Promise<string | undefined> {
  const row = await store
    .selectFrom('ride_seats')
    .select('session')
    .where('request', '=', request)
    .where('seat', '=', seat)
    .where('reply', 'is not', null)
    .executeTakeFirst();
  return row?.session;
}
