// Which vehicle stands behind each account of a toll or ride operator, epoch by epoch.
import { sql } from 'kysely';
import type { Store } from '../open.ts';

export interface AccountKey {
  service: string;
  epoch: number;
  account: string;
}

export interface Admission {
  issuer: string;
  /** The first of the pseudonym's buckets. */
  bucket: number;
  pseudonym: Uint8Array;
}

/** The admission's fields are null until the account has answered its nonce. */
export type AccountRow = AccountKey & { nonce: string } & {
  [Field in keyof Admission]: Admission[Field] | null;
};

export interface GateTables {
  attest_gates: { service: string; issuer: string; serial: number };
  attest_accounts: AccountRow;
}

/**
 * Records a list's serial, and returns the highest that this service has seen from this issuer. In
 * a transaction, it also holds the service's other callers back until that ends.
 */
export async function raiseSerial(store: Store, gate: GateTables['attest_gates']): Promise<number> {
  const { serial } = await store
    .insertInto('attest_gates')
    .values(gate)
    .onConflict((conflict) =>
      conflict.column('service').doUpdateSet({
        issuer: gate.issuer,
        serial: sql`case
          when attest_gates.issuer = excluded.issuer and attest_gates.serial > excluded.serial
          then attest_gates.serial else excluded.serial end`,
      }),
    )
    .returning('serial')
    .executeTakeFirstOrThrow();
  return serial;
}

export function getAccount(store: Store, key: AccountKey): Promise<AccountRow | undefined> {
  return store
    .selectFrom('attest_accounts')
    .selectAll()
    .where((is) => is.and(key))
    .executeTakeFirst();
}

/** An account keeps its first nonce in each epoch. */
export function ensureAccount(store: Store, key: AccountKey, nonce: string): Promise<AccountRow> {
  return store
    .insertInto('attest_accounts')
    .values({ ...key, nonce })
    .onConflict((conflict) =>
      conflict.columns(['service', 'epoch', 'account']).doUpdateSet({ account: key.account }),
    )
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** The pseudonyms of the epoch's other accounts that are in these buckets. */
export async function otherPseudonyms(
  tx: Store,
  { service, epoch, account }: AccountKey,
  buckets: number[],
): Promise<Uint8Array[]> {
  const rows = await tx
    .selectFrom('attest_accounts')
    .select('pseudonym')
    .where((is) => is.and({ service, epoch }))
    .where('bucket', 'in', buckets)
    .where('account', '!=', account)
    .execute();
  return rows.flatMap(({ pseudonym }) => (pseudonym ? [pseudonym] : []));
}

export async function admitAccount(
  tx: Store,
  key: AccountKey,
  admission: Admission,
): Promise<void> {
  await tx
    .updateTable('attest_accounts')
    .set(admission)
    .where((is) => is.and(key))
    .execute();
}

export async function dropAccounts(store: Store, service: string, before: number): Promise<void> {
  await store
    .deleteFrom('attest_accounts')
    .where('service', '=', service)
    .where('epoch', '<', before)
    .execute();
}
