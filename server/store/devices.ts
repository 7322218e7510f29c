// Enrolled devices, the invitations that let them in, and the tokens issued to them.
import type { Store } from './open.ts';

export interface Device {
  key: string;
  enrolled_day: number;
  invitation: string | null;
  revoked: number;
}

export interface Invitation {
  /** A hash of the code, which is not stored. */
  id: string;
  label: string;
  uses: number;
  used: number;
  last_day: number | null;
  revoked: number;
}

export interface TokenIssue {
  manifest: string;
  device: string;
  /** The hash of the one request that this device may make in this epoch. */
  request: string;
}

export interface DeviceTables {
  devices: Device;
  invitations: Invitation;
  /** Many address prefixes share a cell, and no row points to a device. */
  enrolment_counts: { day: number; cell: number; enrolments: number };
  token_issues: TokenIssue;
}

export async function findDevice(store: Store, key: string): Promise<Device | null> {
  const query = store.selectFrom('devices').selectAll().where('key', '=', key);
  return (await query.executeTakeFirst()) ?? null;
}

/** False if the key is already enrolled. */
export async function insertDevice(store: Store, device: Device): Promise<boolean> {
  const inserted = await store
    .insertInto('devices')
    .values(device)
    .onConflict((conflict) => conflict.column('key').doNothing())
    .returning('key')
    .execute();
  return inserted.length > 0;
}

/** Revokes one device, or all that came by one invitation, and says how many that was. */
export async function revokeDevices(
  store: Store,
  by: 'key' | 'invitation',
  value: string,
): Promise<number> {
  const { numUpdatedRows } = await store
    .updateTable('devices')
    .set({ revoked: 1 })
    .where(by, '=', value)
    .executeTakeFirstOrThrow();
  return Number(numUpdatedRows);
}

export function devicesEnrolledOn(store: Store, day: number): Promise<Device[]> {
  return store
    .selectFrom('devices')
    .selectAll()
    .where('enrolled_day', '=', day)
    .orderBy('key')
    .execute();
}

export interface DeviceCount {
  day: number;
  enrolled: number;
  revoked: number;
}

/** Devices by the day of their enrolment. */
export function deviceCounts(store: Store): Promise<DeviceCount[]> {
  return store
    .selectFrom('devices')
    .select(({ fn }) => [
      'enrolled_day as day',
      fn.countAll<number>().as('enrolled'),
      fn.sum<number>('revoked').as('revoked'),
    ])
    .groupBy('enrolled_day')
    .orderBy('enrolled_day')
    .execute();
}

/** Counts one more enrolment in a cell. False if the cell is at its limit. */
export async function countEnrolment(
  store: Store,
  day: number,
  cell: number,
  limit: number,
): Promise<boolean> {
  const counted = await store
    .insertInto('enrolment_counts')
    .values({ day, cell, enrolments: 1 })
    .onConflict((conflict) =>
      conflict
        .columns(['day', 'cell'])
        .doUpdateSet((eb) => ({ enrolments: eb('enrolment_counts.enrolments', '+', 1) }))
        .where('enrolment_counts.enrolments', '<', limit),
    )
    .returning('cell')
    .execute();
  return counted.length > 0;
}

export async function insertInvitations(store: Store, invitations: Invitation[]): Promise<void> {
  await store.insertInto('invitations').values(invitations).execute();
}

export function listInvitations(store: Store): Promise<Invitation[]> {
  return store.selectFrom('invitations').selectAll().orderBy('label').orderBy('id').execute();
}

/** Takes one use. False if the invitation is unknown, used up, expired or revoked. */
export async function spendInvitation(store: Store, id: string, today: number): Promise<boolean> {
  const { numUpdatedRows } = await store
    .updateTable('invitations')
    .set((eb) => ({ used: eb('used', '+', 1) }))
    .where('id', '=', id)
    .where('revoked', '=', 0)
    .whereRef('used', '<', 'uses')
    .where((eb) => eb('last_day', 'is', null).or('last_day', '>=', today))
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

/** False if there is no such invitation. */
export async function markInvitationRevoked(store: Store, id: string): Promise<boolean> {
  const { numUpdatedRows } = await store
    .updateTable('invitations')
    .set({ revoked: 1 })
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

/** Stores an issue unless the device has one for that manifest, and returns the one that stands. */
export function recordTokenIssue(store: Store, issue: TokenIssue): Promise<TokenIssue> {
  return store
    .insertInto('token_issues')
    .values(issue)
    .onConflict((conflict) =>
      conflict.columns(['manifest', 'device']).doUpdateSet({ device: issue.device }),
    )
    .returningAll()
    .executeTakeFirstOrThrow();
}
