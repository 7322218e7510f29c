// Attestations are too large to broadcast, so cars leave them here and receivers fetch them by id.
import * as core from '#core/attest.js';
import { epochOf, epochStart } from '../../../protocol/attest/messages.ts';
import { toHex } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { HOUR_MS } from '../../../protocol/time.ts';
import type { Context } from '../../context.ts';
import {
  type AttestationRow,
  addAttestation,
  attestationsIn,
  getAttestation,
} from '../../store/attest/attestations.ts';
import { lockList } from '../../store/attest/issuer.ts';
import { atomically } from '../../store/open.ts';
import { currentTrust, type Trust } from './issuer.ts';

/** As many as a receiver admits from one vehicle in one epoch. */
const MAX_FOR_EACH_VEHICLE = 16;

interface Prepared {
  epoch: number;
  verifier: core.Verifier;
}

const verifiers = new WeakMap<Trust, Map<string, Prepared>>();

/** Preparing a long list costs more than verifying, and anyone can ask with an empty body. */
function verifierFor(trust: Trust, name: string, epoch: number): core.Verifier {
  const held = verifiers.get(trust) ?? new Map<string, Prepared>();
  // Three epochs of a service are open at a time.
  const place = `${epoch % 3} ${name}`;
  const known = held.get(place);
  if (known?.epoch === epoch) return known.verifier;
  const verifier = new core.Verifier(trust.key, trust.list, core.epochBasename(name, epoch));
  verifiers.set(trust, held.set(place, { epoch, verifier }));
  return verifier;
}

/** Keeps a valid attestation within one epoch of now, and returns its id. */
export async function keepAttestation(
  context: Context,
  name: string,
  epoch: number,
  body: Uint8Array,
): Promise<string> {
  const service = context.config.attest.services.find((each) => each.name === name);
  if (!service)
    throw new Refusal('not_found', 'this server keeps no attestations for that service');
  const current = epochOf(service, context.now());
  if (Math.abs(epoch - current) > 1) {
    throw new Refusal('unknown_epoch', `it is epoch ${current}, not ${epoch}; check the clock`);
  }

  const verifier = verifierFor(await currentTrust(context), name, epoch);
  const buckets = [...core.pseudonymBuckets(verifier.verify(body, new Uint8Array()))];
  const id = toHex(core.attestationId(body));
  // The time after its epoch is for an operator who wants to revoke it.
  const expires = Math.min(
    epochStart(service, epoch + 13),
    epochStart(service, epoch + 1) + HOUR_MS,
  );

  await atomically(context.store, async (tx) => {
    await lockList(tx);
    const kept = await attestationsIn(tx, name, epoch, buckets);
    if (kept.length >= MAX_FOR_EACH_VEHICLE && !kept.includes(id)) {
      throw new Refusal(
        'too_large',
        `a vehicle may leave ${MAX_FOR_EACH_VEHICLE} attestations in an epoch`,
      );
    }
    await addAttestation(tx, { id, service: name, epoch, bucket: buckets[0] ?? 0, expires, body });
  });
  return id;
}

export async function keptAttestation({ store }: Context, id: string): Promise<AttestationRow> {
  const row = await getAttestation(store, id);
  if (!row) throw new Refusal('not_found', 'this server keeps no attestation with that id');
  return row;
}
