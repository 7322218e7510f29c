// An issuer as cars, receivers and its operator's page call it.
import {
  ATTEST_ROUTES,
  ATTESTATION_BYTES,
  CREDENTIAL_BYTES,
  Invitation,
  type InvitationTerms,
  ISSUER_KEY_BYTES,
  IssuerStatus,
  JoinNonce,
  Revoked,
  VehicleRef,
} from '../../protocol/attest/messages.ts';
import { toBase64 } from '../../protocol/bytes.ts';
import type { Remote } from '../../protocol/remote.ts';

const version = 1;

/** What Join needs of an issuer, near or far. */
export interface Joinable {
  publicKey(): Promise<Uint8Array>;
  enrol(endorsementKey: Uint8Array): Promise<unknown>;
  nonce(vehicle: string): Promise<string>;
  join(request: Uint8Array): Promise<Uint8Array>;
}

/** Without an invitation's code, the operator must have enrolled the vehicle. */
export function joinableAt(server: Remote, code?: string): Joinable {
  return {
    publicKey: () => server.bytes(ATTEST_ROUTES.key, ISSUER_KEY_BYTES),
    async enrol(key) {
      if (code === undefined) return;
      await server.post(
        ATTEST_ROUTES.enrol,
        { version, code, endorsementKey: toBase64(key) },
        VehicleRef,
      );
    },
    nonce: async (vehicle) =>
      (await server.post(ATTEST_ROUTES.nonce, { version, vehicle }, JoinNonce)).nonce,
    join: (request) => server.bytes(ATTEST_ROUTES.join, CREDENTIAL_BYTES, request),
  };
}

export function issuerStatus(server: Remote): Promise<IssuerStatus> {
  return server.get(ATTEST_ROUTES.status, IssuerStatus);
}

export async function publishAttestation(
  server: Remote,
  service: string,
  epoch: number,
  attestation: Uint8Array,
): Promise<void> {
  const query = new URLSearchParams({ service, epoch: String(epoch) });
  await server.bytes(`${ATTEST_ROUTES.attestations}?${query}`, 1024, attestation);
}

export function fetchAttestation(server: Remote, id: string): Promise<Uint8Array> {
  return server.bytes(`${ATTEST_ROUTES.attestations}/${id}`, ATTESTATION_BYTES);
}

/** `operator` carries the operator's token. */
export async function createInvitation(
  operator: Remote,
  terms: Partial<InvitationTerms> = {},
): Promise<string> {
  return (await operator.post(ATTEST_ROUTES.invitations, { version, ...terms }, Invitation)).code;
}

/** Lists a leaked key, or the pseudonym of an attestation by its id. Returns the list's serial. */
export async function revoke(
  operator: Remote,
  what: { leaked: string } | { attestation: string },
): Promise<number> {
  return (await operator.post(ATTEST_ROUTES.revocations, { version, ...what }, Revoked)).serial;
}
