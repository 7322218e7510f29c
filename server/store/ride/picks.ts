// Picks, and the sealed messages that rider and driver exchange through one.
import type { Role } from '../../../protocol/ride/terms.ts';
import type { Store } from '../open.ts';

export interface RidePick {
  id: string;
  /** The one-time keys of the request and of the session. */
  rider: string;
  driver: string;
  seat: number;
  commitment: string;
  rider_band: number;
  driver_band: number;
  state: 'offered' | 'open' | 'closed';
  offered_until: number;
  /** How many messages each has sent. It outlasts the messages. */
  rider_sent: number;
  driver_sent: number;
  seen_at: number;
}

export interface PickTables {
  ride_picks: RidePick;
  ride_messages: { pick: string; sender: Role; number: number; body: Uint8Array; sent_at: number };
}

/** False if it exists. */
export async function insertPick(store: Store, pick: RidePick): Promise<boolean> {
  const row = await store
    .insertInto('ride_picks')
    .values(pick)
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  return row !== undefined;
}

export function pickById(store: Store, id: string): Promise<RidePick | undefined> {
  return store.selectFrom('ride_picks').selectAll().where('id', '=', id).executeTakeFirst();
}

/** Changes the pick, and holds its row until the transaction ends. */
export function updatePick(
  store: Store,
  id: string,
  change: Partial<RidePick>,
): Promise<RidePick | undefined> {
  return store
    .updateTable('ride_picks')
    .set(change)
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirst();
}

export async function insertMessages(
  store: Store,
  messages: readonly PickTables['ride_messages'][],
): Promise<void> {
  await store.insertInto('ride_messages').values(messages).execute();
}

export function messagesFrom(
  store: Store,
  pick: string,
  sender: Role,
  first: number,
): Promise<{ number: number; body: Uint8Array }[]> {
  return store
    .selectFrom('ride_messages')
    .select(['number', 'body'])
    .where('pick', '=', pick)
    .where('sender', '=', sender)
    .where('number', '>=', first)
    .orderBy('number')
    .execute();
}
