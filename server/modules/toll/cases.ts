// Opening, disputing and deciding cases. A fine follows the case's state, and is charged once.

import { toBase64, toHex, toUtf8 } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import type { CaseFile, CaseKind, Decision, Exhibit } from '../../../protocol/toll/cases.ts';
import { DAY_SECONDS, monthOf } from '../../../protocol/toll/terms.ts';
import { atomically, type Store } from '../../store/open.ts';
import { accountByPlate } from '../../store/toll/accounts.ts';
import { type CaseRow, caseById, insertCase, moveCase } from '../../store/toll/cases.ts';
import { post } from './accounts.ts';
import { core } from './core.ts';
import { microsOf } from './settings.ts';
import type { Toll } from './toll.ts';

export interface NewCase {
  /** Names what happened. The same text never opens a second case. */
  offence: string;
  kind: CaseKind;
  /** Unix seconds. */
  time: number;
  /** By default, that of `time`. */
  month?: number;
  gantry?: string | undefined;
  plate?: string | undefined;
  /** By default, the one that has the plate now. */
  account?: string | null | undefined;
  /** A person must look before anyone is fined. */
  review: boolean;
  /** By default, the setting. */
  fine?: number;
  exhibits: Exhibit[];
  photo?: Uint8Array | undefined;
}

export function caseIdOf(offence: string): string {
  return toHex(core.sha256(toUtf8(offence)).subarray(0, 8));
}

/** False if the offence already has a case. */
export async function openCase(toll: Toll, tx: Store, found: NewCase): Promise<boolean> {
  const { kind, time, gantry = null, plate = null, photo = null, review } = found;
  const { month = monthOf(time), fine = microsOf(toll.settings.fine) } = found;
  const { account = (plate && (await accountByPlate(tx, plate))?.id) || null } = found;
  const row: CaseRow = {
    id: caseIdOf(found.offence),
    state: review ? 'review' : 'fined',
    ...{ kind, month, time, gantry, plate, account, photo },
    fine: review ? 0 : fine,
    exhibits: JSON.stringify(found.exhibits),
    dispute: null,
    note: null,
  };
  if (!(await insertCase(tx, row))) return false;
  await charge(toll, tx, row, 'fine');
  return true;
}

/** A plate with no account is left for the operator to pursue. */
async function charge(
  toll: Toll,
  tx: Store,
  { id, account, month, fine }: CaseRow,
  kind: 'fine' | 'waiver',
): Promise<void> {
  if (!account || fine === 0) return;
  const amount = kind === 'fine' ? -fine : fine;
  await post(toll, tx, { account, reference: `${kind} ${id}`, kind, month, amount });
}

async function findCase(store: Store, id: string): Promise<CaseRow> {
  const row = await caseById(store, id);
  if (!row) throw new Refusal('not_found', `there is no case ${id}`);
  return row;
}

export async function caseFile(store: Store, id: string): Promise<CaseFile> {
  const { exhibits, photo, ...summary } = await findCase(store, id);
  return {
    version: 1,
    ...summary,
    exhibits: JSON.parse(exhibits),
    photo: photo && toBase64(photo),
  };
}

export async function dispute(
  { store }: Toll,
  account: string,
  { id, reason }: { id: string; reason: string },
): Promise<void> {
  const row = await caseById(store, id);
  if (row?.account !== account || row.fine === 0) {
    throw new Refusal('not_found', `this account has no case ${id}`);
  }
  if (row.dispute === reason) return;
  if (!(await moveCase(store, id, 'fined', { state: 'disputed', dispute: reason }))) {
    throw new Refusal('conflict', `case ${id} is already ${row.state}`);
  }
}

/**
 * Upholding a case under review fines it, which the driver can then dispute. Dismissing a case
 * gives back the fine, and erases the plate, the place, the time of day and the evidence.
 */
export function decide(toll: Toll, id: string, { state, note }: Decision): Promise<CaseFile> {
  return atomically(toll.store, async (tx) => {
    const row = await findCase(tx, id);
    const change: Partial<CaseRow> = { state, note: note ?? null };
    if (state === 'dismissed') {
      const time = row.time - (row.time % DAY_SECONDS);
      Object.assign(change, { time, plate: null, gantry: null, photo: null, exhibits: '[]' });
      if (row.fine === 0) change.account = null;
    } else if (row.state === 'review') {
      Object.assign(change, { state: 'fined', fine: microsOf(toll.settings.fine) });
    }
    const isFinal = row.state === 'upheld' || row.state === 'dismissed';
    if (isFinal || !(await moveCase(tx, id, row.state, change))) {
      throw new Refusal('conflict', `case ${id} is already decided`);
    }
    await charge(toll, tx, { ...row, ...change }, state === 'dismissed' ? 'waiver' : 'fine');
    return caseFile(tx, id);
  });
}
