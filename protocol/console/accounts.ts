// People who sign in, their tokens, and the record of what they did.
import { z } from 'zod';
import { Id } from '../catalog.ts';
import { Profile } from '../manifest.ts';
import { Currency } from '../money.ts';
import { IsoDate, Named, Time } from './common.ts';

export const Email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@]+@[^\s@]+$/, 'needs an e-mail address');
export const MIN_PASSWORD = 12;
export const NewPassword = z
  .string()
  .min(MIN_PASSWORD, `needs at least ${MIN_PASSWORD} characters`)
  .max(256);
export const Name = z
  .string()
  .trim()
  .min(1)
  .max(80)
  .regex(/^[^\p{Cc}]*$/u, 'needs plain text');

export const Session = z.object({
  /** Null for the operator's token from `keys.json`. */
  email: z.string().nullable(),
  /** Null for the operator. */
  advertiser: Named.nullable(),
  network: z.object({ name: z.string(), currency: Currency, profile: Profile, today: IsoDate }),
});
export type Session = z.infer<typeof Session>;

export const User = z.object({ id: Id, email: z.string(), advertiser: Id.nullable() });
export type User = z.infer<typeof User>;

export const UserWithPassword = User.extend({ password: z.string().describe('Shown only once') });

export const ApiToken = z.object({ id: Id, name: z.string(), created: Time });

export const AuditEntry = z.object({
  at: Time,
  actor: z.string(),
  advertiser: z.string().nullable(),
  action: z.string(),
  detail: z.string(),
});
