// How the operator runs. What riders and drivers must agree on is in the signed terms.
import { z } from 'zod';
import { vehicleIssuerSchema } from '../../../protocol/attest/gate.ts';

const Enrolment = z.enum(['open', 'approval']);

export const RideSettings = z.strictObject({
  enabled: z.boolean().default(false),
  riderEnrolment: Enrolment.default('open'),
  driverEnrolment: Enrolment.default('approval'),
  vehicles: vehicleIssuerSchema.optional(),
  replyMs: z.int().min(100).max(60_000).default(3000),
  acceptMs: z.int().min(1000).max(60_000).default(15_000),
  maxDrivers: z.int().min(1).max(4096).default(1024),
});
export type RideSettings = z.infer<typeof RideSettings>;
