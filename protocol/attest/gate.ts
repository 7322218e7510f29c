// What passes between a car and an operator who allows one account for each vehicle.
import { z } from 'zod';
import { base64, Hash, hex } from '../bytes.ts';
import { dayOf } from '../time.ts';
import { ATTESTATION_BYTES, Epoch, ServiceName } from './messages.ts';

/** Room for an attestation in base64, inside a signed document. */
export const MAX_ATTESTED_BODY_BYTES = 1_100_000;

export const attestationSchema = base64(ATTESTATION_BYTES);

/** The issuer whose vehicles an operator admits. `blindtab attest setup` prints the id. */
export const vehicleIssuerSchema = z.strictObject({
  url: z.url({ protocol: /^https?$/ }),
  id: Hash,
});
export type VehicleIssuer = z.infer<typeof vehicleIssuerSchema>;

export const Period = z.enum(['day', 'month']);
export type Period = z.infer<typeof Period>;

/** Days or months since 1970, in UTC. */
export function periodOf(period: Period, time: number): number {
  const date = new Date(time);
  return period === 'day' ? dayOf(time) : 12 * (date.getUTCFullYear() - 1970) + date.getUTCMonth();
}

export const vehicleChallengeSchema = z.object({
  issuer: Hash,
  service: ServiceName,
  period: Period,
  epoch: Epoch,
  nonce: hex(32),
  /** The account already has a vehicle in this epoch, so no answer is needed. */
  admitted: z.boolean(),
});
export type VehicleChallenge = z.infer<typeof vehicleChallengeSchema>;
