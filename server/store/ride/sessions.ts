// Spent passes, and the anonymous driver sessions that they open.
import type { Store } from '../open.ts';

export interface Session {
  /** The pass's one-time key. */
  key: string;
  zone: number;
  band: number;
  seen_at: number;
  /** The pick that holds her, until `held_until`. */
  pick: string | null;
  held_until: number;
  /** 1 once she has accepted a pick or gone offline. */
  ended: number;
}

export interface SessionTables {
  /** `purpose` is the hash of what the pass was spent on. */
  ride_spent: { key: string; day: number; purpose: string };
  ride_sessions: Session;
}

/** `again` is the same pass for the same purpose. */
export async function spendPass(
  store: Store,
  pass: SessionTables['ride_spent'],
): Promise<'first' | 'again' | 'reused'> {
  const inserted = await store
    .insertInto('ride_spent')
    .values(pass)
    .onConflict((conflict) => conflict.doNothing())
    .returning('key')
    .executeTakeFirst();
  if (inserted) return 'first';
  const { purpose } = await store
    .selectFrom('ride_spent')
    .select('purpose')
    .where('key', '=', pass.key)
    .executeTakeFirstOrThrow();
  return purpose === pass.purpose ? 'again' : 'reused';
}

export async function insertSession(store: Store, session: Session): Promise<void> {
  await store.insertInto('ride_sessions').values(session).execute();
}

export function sessionByKey(store: Store, key: string): Promise<Session | undefined> {
  return store.selectFrom('ride_sessions').selectAll().where('key', '=', key).executeTakeFirst();
}

export async function updateSession(
  store: Store,
  key: string,
  change: Partial<Pick<Session, 'zone' | 'seen_at' | 'ended'>>,
): Promise<void> {
  await store.updateTable('ride_sessions').set(change).where('key', '=', key).execute();
}

/** Drivers in these zones who were heard from lately. One who is only held may yet come free. */
export async function sessionsIn(
  store: Store,
  zones: readonly number[],
  since: number,
): Promise<string[]> {
  const rows = await store
    .selectFrom('ride_sessions')
    .select('key')
    .where('zone', 'in', zones)
    .where('ended', '=', 0)
    .where('seen_at', '>=', since)
    .execute();
  return rows.map(({ key }) => key);
}

/** One statement, so of any number of racing picks one gets her. */
export async function holdSession(
  store: Store,
  key: string,
  hold: { pick: string; held_until: number },
  now: number,
): Promise<boolean> {
  const { numUpdatedRows } = await store
    .updateTable('ride_sessions')
    .set(hold)
    .where('key', '=', key)
    .where('ended', '=', 0)
    .where('held_until', '<=', now)
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

/** Ends the session in favour of the pick, if that still holds her. */
export async function takeSession(
  store: Store,
  key: string,
  pick: string,
  now: number,
): Promise<boolean> {
  const { numUpdatedRows } = await store
    .updateTable('ride_sessions')
    .set({ ended: 1 })
    .where('key', '=', key)
    .where('pick', '=', pick)
    .where('ended', '=', 0)
    .where('held_until', '>', now)
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

export async function releaseSession(store: Store, key: string, pick: string): Promise<void> {
  await store
    .updateTable('ride_sessions')
    .set({ pick: null, held_until: 0 })
    .where('key', '=', key)
    .where('pick', '=', pick)
    .execute();
}
