// Attestations that receivers may still need to fetch.
import type { Store } from '../open.ts';

export interface AttestationRow {
  id: string;
  service: string;
  epoch: number;
  /** The first of its pseudonym's buckets. */
  bucket: number;
  expires: number;
  body: Uint8Array;
}

export interface AttestationTables {
  attest_attestations: AttestationRow;
}

export async function addAttestation(store: Store, attestation: AttestationRow): Promise<void> {
  await store
    .insertInto('attest_attestations')
    .values(attestation)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export function getAttestation(store: Store, id: string): Promise<AttestationRow | undefined> {
  return store
    .selectFrom('attest_attestations')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirst();
}

export async function attestationsIn(
  store: Store,
  service: string,
  epoch: number,
  buckets: number[],
): Promise<string[]> {
  const rows = await store
    .selectFrom('attest_attestations')
    .select('id')
    .where('service', '=', service)
    .where('epoch', '=', epoch)
    .where('bucket', 'in', buckets)
    .execute();
  return rows.map(({ id }) => id);
}

export async function dropAttestations(store: Store, expiredBy: number): Promise<void> {
  await store.deleteFrom('attest_attestations').where('expires', '<=', expiredBy).execute();
}
