import { z } from 'zod';
import { vehicleIssuerSchema } from '../../../protocol/attest/gate.ts';
import { PublicKey } from '../../../protocol/bytes.ts';
import { Currency, UNIT } from '../../../protocol/money.ts';
import { Billing, Registration } from '../../../protocol/toll/driver.ts';
import { MAX_TOKENS, Scheme, Suite, Zone } from '../../../protocol/toll/terms.ts';

/** A `timed` key has this many slots a day. */
export const SLOTS_A_DAY = 288;

/** In units of the currency. */
const Amount = z.number().min(0).max(100_000);

export const TollSettings = z.strictObject({
  enabled: z.boolean().default(false),
  scheme: Scheme.default('timed'),
  suite: Suite.default('voprf'),
  currency: Currency.default('USD'),
  classes: z
    .array(z.strictObject({ ...Zone.shape, price: Amount.max(4000) }))
    .min(1)
    .max(16)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'repeats a name')
    .default([{ name: 'standard', price: 0.05 }]),
  pack: z.int().min(1).max(MAX_TOKENS).optional(),
  maxTokens: z.int().min(1).max(100_000).default(50_000),
  registration: Registration.default('invitation'),
  billing: Billing.optional(),
  fine: Amount.default(100),
  refundFine: Amount.default(100),
  minConfidence: z.number().min(0).max(1).default(0.9),
  refundDays: z.int().min(1).max(3650).default(60),
  bank: z.strictObject({ url: z.url({ protocol: /^https?$/ }), id: PublicKey }).optional(),
  vehicles: vehicleIssuerSchema.optional(),
});
export type TollSettings = z.infer<typeof TollSettings>;

export function microsOf(amount: number): number {
  return Math.round(amount * UNIT);
}

/** A `timed` account holds a token for every slot of the month, which is too much to pay ahead. */
export function defaultBilling({ billing, scheme }: TollSettings): Billing {
  return billing ?? (scheme === 'timed' ? 'billed' : 'prepaid');
}
