// How many coins each key has issued and taken back. Its terms are in the key directory.
import { locked, type Store } from '../open.ts';

export interface KeyCount {
  kid: string;
  issued: number;
  deposited: number;
  reclaimed: number;
  /** `halted`: more coins came back than went out. `dropped`: its coins' records are gone. */
  state: 'live' | 'halted' | 'dropped';
}

export interface KeyTables {
  cash_keys: KeyCount;
}

export async function insertKeys(tx: Store, kids: string[]): Promise<void> {
  const unused = { issued: 0, deposited: 0, reclaimed: 0, state: 'live' } as const;
  await tx
    .insertInto('cash_keys')
    .values(kids.map((kid) => ({ kid, ...unused })))
    .execute();
}

export function keyCounts(store: Store): Promise<KeyCount[]> {
  return store.selectFrom('cash_keys').selectAll().execute();
}

/** Until the transaction ends, no other can issue, spend or reclaim a coin under these keys. */
export function lockKeys(tx: Store, kids: string[]): Promise<KeyCount[]> {
  const rows = tx.selectFrom('cash_keys').selectAll().where('kid', 'in', kids).orderBy('kid');
  return locked(tx, rows).execute();
}

/** Counts one coin for each time that a kid is listed. */
export async function countCoins(
  tx: Store,
  column: 'issued' | 'deposited' | 'reclaimed',
  kids: string[],
): Promise<void> {
  for (
    let left = kids;
    left.length > 0;
    left = left.filter((kid, at, all) => all.indexOf(kid) < at)
  ) {
    await tx
      .updateTable('cash_keys')
      .set((eb) => ({ [column]: eb(column, '+', 1) }))
      .where('kid', 'in', left)
      .execute();
  }
}

export async function haltKey(tx: Store, kid: string): Promise<void> {
  await tx.updateTable('cash_keys').set({ state: 'halted' }).where('kid', '=', kid).execute();
}

/** Forgets the coins of keys that are past their last date. */
export async function dropCoins(tx: Store, kids: string[]): Promise<void> {
  await lockKeys(tx, kids);
  await tx.deleteFrom('cash_spent').where('kid', 'in', kids).execute();
  await tx.deleteFrom('cash_answers').where('kid', 'in', kids).execute();
  await tx.updateTable('cash_keys').set({ state: 'dropped' }).where('kid', 'in', kids).execute();
}
