// Enrolled endorsement keys, the credential that each was given, and invitations to enrol.
import type { Store } from '../open.ts';

export interface VehicleRow {
  id: string;
  label: string;
  enrolled_day: number;
  /** The one that its next Join must answer. */
  nonce: string;
  /** Of the key that was certified. Both are null until it joins. */
  key_hash: string | null;
  credential: Uint8Array | null;
}

interface InvitationRow {
  /** The code's hash. */
  id: string;
  label: string;
  uses_left: number;
  expires: number;
}

export interface VehicleTables {
  attest_vehicles: VehicleRow;
  attest_invitations: InvitationRow;
}

export async function addInvitation(store: Store, invitation: InvitationRow): Promise<void> {
  await store.insertInto('attest_invitations').values(invitation).execute();
}

/** Takes one use, and returns the label. Undefined if there is none to take. */
export async function useInvitation(
  tx: Store,
  id: string,
  now: number,
): Promise<string | undefined> {
  const row = await tx
    .updateTable('attest_invitations')
    .set((eb) => ({ uses_left: eb('uses_left', '-', 1) }))
    .where('id', '=', id)
    .where('uses_left', '>', 0)
    .where('expires', '>', now)
    .returning('label')
    .executeTakeFirst();
  return row?.label;
}

export async function dropInvitations(store: Store, expiredBy: number): Promise<void> {
  await store.deleteFrom('attest_invitations').where('expires', '<=', expiredBy).execute();
}

/** False if it is enrolled already. */
export async function addVehicle(
  store: Store,
  vehicle: Omit<VehicleRow, 'key_hash' | 'credential'>,
): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await store
    .insertInto('attest_vehicles')
    .values(vehicle)
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  return numInsertedOrUpdatedRows === 1n;
}

export async function labelVehicle(store: Store, id: string, label: string): Promise<void> {
  await store.updateTable('attest_vehicles').set({ label }).where('id', '=', id).execute();
}

export function getVehicle(store: Store, id: string): Promise<VehicleRow | undefined> {
  return store.selectFrom('attest_vehicles').selectAll().where('id', '=', id).executeTakeFirst();
}

export function listVehicles(store: Store): Promise<Omit<VehicleRow, 'nonce' | 'credential'>[]> {
  return store
    .selectFrom('attest_vehicles')
    .select(['id', 'label', 'enrolled_day', 'key_hash'])
    .orderBy('enrolled_day')
    .orderBy('id')
    .execute();
}

/** Spends the nonce that `vehicle` was read with. False if another Join spent it first. */
export async function recordJoin(
  store: Store,
  vehicle: VehicleRow,
  joined: Pick<VehicleRow, 'nonce' | 'key_hash' | 'credential'>,
): Promise<boolean> {
  const { numUpdatedRows } = await store
    .updateTable('attest_vehicles')
    .set(joined)
    .where('id', '=', vehicle.id)
    .where('nonce', '=', vehicle.nonce)
    .executeTakeFirstOrThrow();
  return numUpdatedRows === 1n;
}
