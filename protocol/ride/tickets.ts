// What an account gets each day. A pass is blind and is shown to the operator. A certificate is
// known to the operator and is shown only inside a channel.
import { z } from 'zod';
import { hex, PublicKey } from '../bytes.ts';
import { AccountId } from '../cash/messages.ts';
import type { DocumentKind } from '../signed.ts';
import { Day } from '../time.ts';
import { Band, Role } from './terms.ts';

/** One line that people read: no control characters, and none that turn the text around. */
function label(max: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1)
    .max(max)
    .regex(/^\P{C}*$/u, 'may hold no control characters');
}

export const Car = z.object({ plate: label(16), vehicle: label(60), payee: AccountId });
export type Car = z.infer<typeof Car>;

/** The token is on the key that signs the call. */
export const Pass = z.object({ day: Day, band: Band, token: hex(32) });
export type Pass = z.infer<typeof Pass>;

export const Certificate = z
  .object({
    version: z.literal(1),
    key: PublicKey,
    role: Role,
    day: Day,
    car: Car.optional(),
  })
  .refine(({ role, car }) => (role === 'driver') === Boolean(car), 'only a driver has a car');
export type Certificate = z.infer<typeof Certificate>;

export const CERTIFICATE: DocumentKind<Certificate> = {
  name: 'ride certificate',
  schema: Certificate,
};
