// Who may join, and the issuer's half of Join.
import { randomBytes } from 'node:crypto';
import * as core from '#core/attest.js';
import { ENDORSEMENT_KEY_BYTES, type InvitationTerms } from '../../../protocol/attest/messages.ts';
import { fromHex, toHex } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { DAY_MS, dayOf } from '../../../protocol/time.ts';
import type { Context } from '../../context.ts';
import {
  addInvitation,
  addVehicle,
  getVehicle,
  labelVehicle,
  recordJoin,
  useInvitation,
  type VehicleRow,
} from '../../store/attest/vehicles.ts';
import { atomically, type Store } from '../../store/open.ts';
import { currentTrust, secretIssuer } from './issuer.ts';

const hashOf = (bytes: Uint8Array): string => toHex(core.sha256(bytes));
const newNonce = (): string => toHex(randomBytes(32));

function newVehicle(
  { now }: Context,
  endorsementKey: Uint8Array,
  label: string,
): Omit<VehicleRow, 'key_hash' | 'credential'> {
  const { length } = endorsementKey;
  if (length !== ENDORSEMENT_KEY_BYTES) {
    const message = `the endorsement key has ${length} bytes; it needs ${ENDORSEMENT_KEY_BYTES}`;
    throw new Refusal('bad_length', message);
  }
  return { id: hashOf(endorsementKey), label, enrolled_day: dayOf(now()), nonce: newNonce() };
}

/** The operator's word that this key is one vehicle's. Returns its id, and is safe to repeat. */
export async function enrol(
  context: Context,
  endorsementKey: Uint8Array,
  label = '',
): Promise<string> {
  const vehicle = newVehicle(context, endorsementKey, label);
  await addVehicle(context.store, vehicle);
  return vehicle.id;
}

export async function invite(
  { store, now }: Context,
  { uses, days, label }: InvitationTerms,
): Promise<{ code: string; expires: number }> {
  const [code, expires] = [randomBytes(16), now() + days * DAY_MS];
  await addInvitation(store, { id: hashOf(code), label, uses_left: uses, expires });
  return { code: toHex(code), expires };
}

/** A key that is enrolled already spends nothing, so a lost reply costs no use. */
export function enrolByInvitation(
  context: Context,
  endorsementKey: Uint8Array,
  code: string,
): Promise<string> {
  const vehicle = newVehicle(context, endorsementKey, '');
  return atomically(context.store, async (tx) => {
    if (!(await addVehicle(tx, vehicle))) return vehicle.id;
    const label = await useInvitation(tx, hashOf(fromHex(code)), context.now());
    if (label === undefined) {
      throw new Refusal('bad_invitation', 'the invitation is unknown, used up or expired');
    }
    await labelVehicle(tx, vehicle.id, label);
    return vehicle.id;
  });
}

async function enrolled(store: Store, id: string): Promise<VehicleRow> {
  const vehicle = await getVehicle(store, id);
  if (!vehicle)
    throw new Refusal('unknown_device', 'this vehicle is not enrolled; it needs an invitation');
  return vehicle;
}

/** It changes only when a Join spends it, so nobody can spoil another's Join by asking. */
export async function joinNonce({ store }: Context, vehicle: string): Promise<string> {
  return (await enrolled(store, vehicle)).nonce;
}

/** Returns the credential: a new one for a first Join, and the same one for a retry. */
export async function answerJoin(context: Context, request: Uint8Array): Promise<Uint8Array> {
  const { key, list } = await currentTrust(context);
  const join = new core.CheckedJoin(key, list, request);
  const vehicle = await enrolled(context.store, hashOf(join.endorsementKey()));
  const spent = new Refusal('stale_request', 'the join request answers a nonce that is spent');
  if (vehicle.nonce !== toHex(join.nonce())) throw spent;

  const keyHash = toHex(join.keyHash());
  if (vehicle.key_hash !== null && vehicle.key_hash !== keyHash) {
    throw new Refusal('already_issued', 'this vehicle has already joined with another key');
  }
  const credential = vehicle.credential ?? (await secretIssuer(context)).certify(join);
  const joined = { nonce: newNonce(), key_hash: keyHash, credential };
  if (!(await recordJoin(context.store, vehicle, joined))) throw spent;
  return credential;
}
