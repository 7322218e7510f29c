// What the server knows of each trustee, and the tasks that went wrong with it.
import { randomBytes } from 'node:crypto';
import { toHex } from '../../protocol/bytes.ts';
import type { TaskKind } from '../../protocol/trustee-work.ts';
import type { Store } from './open.ts';

export interface TrusteeRow {
  key: string;
  /** What its next answers must quote. */
  ticket: string;
  /** When its last answers came. */
  seen: number | null;
  /** The latest day that it has claimed to refuse after a restore. It never falls. */
  cutoff: number | null;
  last_opened: string | null;
  audits_passed: number;
  audits_failed: number;
  /** Seeds that it did not reveal, and that a restore which it claims would have lost. */
  audits_excused: number;
}

/** A task that the trustee refused or answered wrongly, or a cut-off that it claimed. */
export interface Setback {
  trustee: string;
  kind: TaskKind | 'cutoff';
  subject: string;
  code: string;
  detail: string;
  time: number;
  /** A polling trustee is not asked again before this. */
  retry_at: number;
}

export interface TrusteeTables {
  trustees: TrusteeRow;
  setbacks: Setback;
}

export async function trusteeRow(store: Store, key: string): Promise<TrusteeRow> {
  const find = store.selectFrom('trustees').selectAll().where('key', '=', key);
  const row = await find.executeTakeFirst();
  if (row) return row;
  await store
    .insertInto('trustees')
    .values({
      key,
      ticket: toHex(randomBytes(16)),
      audits_passed: 0,
      audits_failed: 0,
      audits_excused: 0,
    })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return find.executeTakeFirstOrThrow();
}

/** Replaces the ticket. False if it was not the current one. */
export async function useTicket(
  store: Store,
  { key, ticket, seen }: Pick<TrusteeRow, 'key' | 'ticket' | 'seen'>,
): Promise<boolean> {
  const { numUpdatedRows } = await store
    .updateTable('trustees')
    .set({ ticket: toHex(randomBytes(16)), seen })
    .where('key', '=', key)
    .where('ticket', '=', ticket)
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

/** False if the stored cut-off is as late already. */
export async function raiseCutoff(store: Store, key: string, cutoff: number): Promise<boolean> {
  const { numUpdatedRows } = await store
    .updateTable('trustees')
    .set({ cutoff })
    .where('key', '=', key)
    .where((row) => row.or([row('cutoff', 'is', null), row('cutoff', '<', cutoff)]))
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

export async function setLastOpened(store: Store, key: string, request: string): Promise<void> {
  await store
    .updateTable('trustees')
    .set({ last_opened: request })
    .where('key', '=', key)
    .execute();
}

export async function countAudit(
  store: Store,
  key: string,
  result: 'passed' | 'failed' | 'excused',
): Promise<void> {
  const column = `audits_${result}` as const;
  await store
    .updateTable('trustees')
    .set((row) => ({ [column]: row(column, '+', 1) }))
    .where('key', '=', key)
    .execute();
}

/** Newest first. */
export function listSetbacks(store: Store): Promise<Setback[]> {
  return store.selectFrom('setbacks').selectAll().orderBy('time', 'desc').execute();
}

export async function putSetback(store: Store, setback: Setback): Promise<void> {
  await store
    .insertInto('setbacks')
    .values(setback)
    .onConflict((conflict) => conflict.columns(['trustee', 'kind', 'subject']).doUpdateSet(setback))
    .execute();
}

export async function retrySetbacksNow(store: Store): Promise<void> {
  await store.updateTable('setbacks').set({ retry_at: 0 }).execute();
}

export async function deleteSetbacksBefore(store: Store, time: number): Promise<void> {
  await store.deleteFrom('setbacks').where('time', '<', time).execute();
}
