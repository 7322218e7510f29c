// What an operator promises to everyone alike, and the fare that follows from it.
import { z } from 'zod';
import { Hash, PublicKey } from '../bytes.ts';
import { Refusal } from '../errors.ts';
import type { DirectoryKind, KeyDirectory, ListedKey } from '../key-directory.ts';
import { documentId, type SigningCore } from '../signed.ts';

export const Role = z.enum(['rider', 'driver']);
export type Role = z.infer<typeof Role>;

export const Mode = z.enum(['table', 's1', 's2', 's3']);
export type Mode = z.infer<typeof Mode>;

/** An index into {@link BANDS}. */
export const Band = z.int().min(0).max(2);
export const BANDS = ['low', 'standard', 'top'] as const;

/** Passes, and as many certificates, that an account gets each day. */
export const DAILY_TICKETS: Record<Role, number> = { rider: 20, driver: 60 };

/** Each accepted pick shows the rider a plate. */
export const MAX_PICKS = 3;
/** For how many days after a ride its record is heard, and its certificates are kept. */
export const CLAIM_DAYS = 30;

export const MAX_FARE = 1_000_000;
export const Cents = z.int().min(0).max(MAX_FARE);
const FARE_STEP = 50;

/** In cents of the bank's currency. */
export const Tariff = z.strictObject({
  base: Cents,
  perKm: Cents,
  /** Paid on booking, as a deposit. It is part of the fare. */
  bookingFee: Cents.min(1),
});
export type Tariff = z.infer<typeof Tariff>;

export const MAX_CITY_BYTES = 64 * 2 ** 20;

/** The one live entry of the key directory. Terms of her own would mark a person out, as a key would. */
export const Terms = z.strictObject({
  version: z.literal(1),
  /** Counts the entries, so that old terms can come back. */
  serial: z.int().min(0),
  passKey: PublicKey,
  certificateKey: PublicKey,
  /** Of the city file. */
  city: Hash,
  mode: Mode,
  tariff: Tariff,
  /** The bank's origin; null if it is the operator's. */
  bank: z
    .url({ protocol: /^https?$/ })
    .max(200)
    .nullable(),
});
export type Terms = z.infer<typeof Terms>;

export function rideDirectory(core: Pick<SigningCore, 'sha256'>): DirectoryKind<Terms> {
  return {
    module: 'ride',
    terms: Terms,
    kidOf: (terms) => documentId(core, JSON.stringify(Terms.parse(terms))),
    slotOf: () => 'rides',
  };
}

export function liveTerms({ keys }: KeyDirectory<Terms>): ListedKey<Terms> {
  const live = [...keys.values()].find(({ revoked }) => !revoked);
  if (live) return live;
  throw new Refusal(
    'not_ready',
    'the operator has no terms in force, or none that the mirror lists',
  );
}

/** In cents. It is coarse, because the operator may come to see it, and never below the fee. */
export function fareOf({ base, perKm, bookingFee }: Tariff, metres: number): number {
  const steps = Math.round((1000 * base + perKm * metres) / (1000 * FARE_STEP));
  return Math.min(Math.max(steps * FARE_STEP, bookingFee), MAX_FARE);
}

export function otherRole(role: Role): Role {
  return role === 'rider' ? 'driver' : 'rider';
}
