// The issuer's routes, and what travels on them. docs/attest-protocol.md has the binary formats.
import { z } from 'zod';
import { base64, Hash, hex, toUtf8 } from '../bytes.ts';
import { adminPath, publicPath } from '../modules.ts';

export const ATTESTATION_BYTES = 596_930;
export const ISSUER_KEY_BYTES = 165_793;
export const JOIN_REQUEST_BYTES = 255_182;
export const CREDENTIAL_BYTES = 93_201;
export const ENDORSEMENT_KEY_BYTES = 1952;
export const TPM_STORAGE_BYTES = 3078;
export const MAX_LIST_BYTES = 17_000_000;

const [open, admin] = [publicPath('attest'), adminPath('attest')];

export const ATTEST_ROUTES = {
  status: `${open}/status`,
  key: `${open}/issuer`,
  list: `${open}/revocations`,
  enrol: `${open}/enrol`,
  nonce: `${open}/nonce`,
  join: `${open}/join`,
  /** POST with `?service=&epoch=`; GET `/ID`. */
  attestations: `${open}/attestations`,
  vehicles: `${admin}/vehicles`,
  invitations: `${admin}/invitations`,
  revocations: `${admin}/revocations`,
} as const;

const version = z.literal(1);

export const ServiceName = z
  .string()
  .refine((name) => name !== '' && toUtf8(name).length <= 255, 'needs 1 to 255 bytes')
  .refine((name) => !/[\p{Cc}\p{Cs}]/u.test(name), 'holds a control character');

export const Epoch = z.int().min(0);

/** A scope of linking. Epoch `n` starts `n · epochSeconds` after 1970. */
export const Service = z.strictObject({
  // A server that could name one of these would get the pseudonym that a car has there.
  name: ServiceName.refine(
    (name) => !/^(toll|ride):/.test(name),
    'is kept for toll and ride operators',
  ),
  epochSeconds: z.int().min(1).max(86_400),
});
export type Service = z.infer<typeof Service>;

export function epochOf({ epochSeconds }: Service, time: number): number {
  return Math.floor(time / (1000 * epochSeconds));
}

export function epochStart({ epochSeconds }: Service, epoch: number): number {
  return 1000 * epochSeconds * epoch;
}

/** Unsigned, so it is only a hint of when to fetch the key and the list. */
export const IssuerStatus = z.object({
  version,
  issuer: Hash,
  serial: z.int().min(0),
  services: z.array(Service),
});
export type IssuerStatus = z.infer<typeof IssuerStatus>;

export const Label = z
  .string()
  .max(200)
  .refine((label) => !label.includes('\0'), 'holds a null character');
const endorsementKey = base64(ENDORSEMENT_KEY_BYTES);
export const InvitationCode = hex(16);

export const Enrolment = z.object({ version, endorsementKey, code: InvitationCode });
export const VehicleRequest = z.object({ version, endorsementKey, label: Label.default('') });
/** A vehicle's id is the SHA-256 of its endorsement key. */
export const VehicleRef = z.object({ version, vehicle: Hash });
export const JoinNonce = z.object({ version, nonce: hex(32) });

export const MAX_INVITATION_USES = 1_000_000;
export const InvitationRequest = z.object({
  version,
  uses: z.int().min(1).max(MAX_INVITATION_USES).default(1),
  days: z.int().min(1).max(366).default(7),
  label: Label.default(''),
});
export type InvitationTerms = Omit<z.infer<typeof InvitationRequest>, 'version'>;
export const Invitation = z.object({ version, code: InvitationCode, expires: z.int() });

/** A TPM's storage that has got out, or the id of an attestation that the server still keeps. */
export const RevocationRequest = z
  .object({ version, leaked: base64(TPM_STORAGE_BYTES).optional(), attestation: Hash.optional() })
  .refine(
    ({ leaked, attestation }) => (leaked === undefined) !== (attestation === undefined),
    'needs either "leaked" or "attestation"',
  );
export const Revoked = z.object({ version, serial: z.int() });
