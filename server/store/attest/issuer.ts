// The issuer's public key, its current signed list, and the entries of that list.
import type { Store } from '../open.ts';

export interface IssuerRow {
  id: string;
  serial: number;
  public_key: Uint8Array;
  list: Uint8Array;
}

export interface RevocationRow {
  id: string;
  /** The first list that has it. */
  serial: number;
  /** Null for a key, which stays for good. */
  expires: number | null;
  entry: Uint8Array;
}

export interface IssuerTables {
  /** One row, in slot 1. */
  attest_issuer: IssuerRow & { slot: 1 };
  attest_revocations: RevocationRow;
}

/** A store keeps its first issuer. */
export async function addIssuer(store: Store, issuer: IssuerRow): Promise<void> {
  await store
    .insertInto('attest_issuer')
    .values({ slot: 1, ...issuer })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function getIssuer<Column extends keyof IssuerRow>(
  store: Store,
  columns: Column[],
): Promise<Pick<IssuerRow, Column> | undefined> {
  const row = await store.selectFrom('attest_issuer').select(columns).executeTakeFirst();
  return row as Pick<IssuerRow, Column> | undefined;
}

/** Holds other writers of the list back until the transaction ends, and returns its serial. */
export async function lockList(tx: Store): Promise<number> {
  const query = tx.updateTable('attest_issuer').set({ slot: 1 }).returning('serial');
  return (await query.executeTakeFirstOrThrow()).serial;
}

export async function replaceList(tx: Store, serial: number, list: Uint8Array): Promise<void> {
  await tx.updateTable('attest_issuer').set({ serial, list }).execute();
}

/** False if it is listed already. */
export async function addRevocation(tx: Store, revocation: RevocationRow): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await tx
    .insertInto('attest_revocations')
    .values(revocation)
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  return numInsertedOrUpdatedRows === 1n;
}

export async function dropRevocations(tx: Store, expiredBy: number): Promise<void> {
  await tx.deleteFrom('attest_revocations').where('expires', '<=', expiredBy).execute();
}

export async function revocationEntries(tx: Store): Promise<Uint8Array[]> {
  const rows = await tx
    .selectFrom('attest_revocations')
    .select('entry')
    .orderBy('serial')
    .execute();
  return rows.map(({ entry }) => entry);
}
