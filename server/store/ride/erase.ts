// Deletes what is no longer needed.
import type { Store } from '../open.ts';

/** Everything about matching and talking that was last of use before `time`. */
export async function eraseTraffic(store: Store, time: number): Promise<void> {
  await store.deleteFrom('ride_seats').where('closes_at', '<', time).execute();
  await store.deleteFrom('ride_requests').where('closes_at', '<', time).execute();
  await store.deleteFrom('ride_messages').where('sent_at', '<', time).execute();
  await store.deleteFrom('ride_picks').where('seen_at', '<', time).execute();
  await store.deleteFrom('ride_sessions').where('seen_at', '<', time).execute();
}

/** What guards the passes of days before `day`. */
export async function erasePasses(store: Store, day: number): Promise<void> {
  await store.deleteFrom('ride_spent').where('day', '<', day).execute();
  await store.deleteFrom('ride_issues').where('day', '<', day).execute();
}

/** What names the people of rides before `day`. A case that awaits a decision stays. */
export async function eraseRides(store: Store, day: number): Promise<void> {
  await store.deleteFrom('ride_certificates').where('day', '<', day).execute();
  await store.deleteFrom('ride_claims').where('day', '<', day).execute();
  await store
    .deleteFrom('ride_cases')
    .where('opened_day', '<', day)
    .where((eb) => eb.or([eb('state', '!=', 'open'), eb('kind', '=', 'lost_item')]))
    .execute();
}

/** Under new terms every driver starts afresh, and under new keys everyone may have new passes. */
export async function startOver(store: Store, { passes }: { passes: boolean }): Promise<void> {
  await store.deleteFrom('ride_seats').execute();
  await store.deleteFrom('ride_requests').execute();
  await store.deleteFrom('ride_sessions').execute();
  if (passes) await store.deleteFrom('ride_issues').execute();
}
