// Revoke: each entry makes a new signed list.
import * as core from '#core/attest.js';
import { toHex } from '../../../protocol/bytes.ts';
import { asRefusal } from '../../../protocol/errors.ts';
import { DAY_MS } from '../../../protocol/time.ts';
import type { Context } from '../../context.ts';
import {
  addRevocation,
  dropRevocations,
  lockList,
  replaceList,
  revocationEntries,
} from '../../store/attest/issuer.ts';
import { atomically } from '../../store/open.ts';
import { currentTrust, readIssuer, secretIssuer } from './issuer.ts';

/** A pseudonym is 32 kB in every copy of the list. This outlasts a month's epoch, twice over. */
const PSEUDONYM_MS = 62 * DAY_MS;

/** Returns the serial of a list that has the entry. */
async function list(context: Context, entry: Uint8Array, expires: number | null): Promise<number> {
  const issuer = await secretIssuer(context);
  return atomically(context.store, async (tx) => {
    const serial = (await lockList(tx)) + 1;
    const id = toHex(core.sha256(entry));
    if (!(await addRevocation(tx, { id, serial, expires, entry }))) return serial - 1;
    await dropRevocations(tx, context.now());
    await replaceList(tx, serial, issuer.signList(serial, await revocationEntries(tx)));
    return serial;
  });
}

/** Lists the key in a TPM's storage. */
export function revokeKey(context: Context, storage: Uint8Array): Promise<number> {
  return list(context, core.keyRevocation(storage), null);
}

/** Lists the pseudonym of an attestation, which must verify. */
export async function revokePseudonym(
  context: Context,
  basename: Uint8Array,
  attestation: Uint8Array,
  nonce: Uint8Array = new Uint8Array(),
): Promise<number> {
  const trust = await currentTrust(context);
  try {
    const pseudonym = new core.Verifier(trust.key, trust.list, basename).verify(attestation, nonce);
    const entry = core.pseudonymRevocation(basename, pseudonym);
    return await list(context, entry, context.now() + PSEUDONYM_MS);
  } catch (error) {
    if (asRefusal(error)?.code !== 'vehicle_revoked') throw error;
    return (await readIssuer(context.store, 'serial')).serial;
  }
}
