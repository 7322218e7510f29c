// What rider and driver say to each other, sealed. Each list is in the order of sending.
import { z } from 'zod';
import { base64, Signature } from '../bytes.ts';
import { BillText, PaymentText } from '../cash/messages.ts';
import { Signed } from '../signed.ts';

export const MAX_SEALED_BYTES = 66 * 1024;
/** A side sends six: its channel key, and five sealed ones. */
export const MAX_MESSAGES = 8;
/** Text is filled with spaces to a multiple of this, or a payment's size would hint at the fare. */
export const PAD_BYTES = 8192;

const version = z.literal(1);
const Junction = z.uint32();

export const RiderMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), version, certificate: Signed, signature: Signature }),
  z.object({ type: z.literal('trip'), pickup: Junction, destination: Junction, record: Signed }),
  z.object({ type: z.literal('fee'), payment: PaymentText }),
  z.object({ type: z.literal('boarded'), signature: Signature }),
  z.object({ type: z.literal('rest'), payment: PaymentText }),
]);
export type RiderMessage = z.infer<typeof RiderMessage>;

export const DriverMessage = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('hello'),
    version,
    certificate: Signed,
    signature: Signature,
    opening: base64(256),
  }),
  z.object({ type: z.literal('agreed'), signature: Signature, bill: BillText }),
  z.object({ type: z.literal('booked') }),
  z.object({ type: z.literal('arrived'), bill: BillText }),
  z.object({ type: z.literal('receipt'), signature: Signature }),
]);
export type DriverMessage = z.infer<typeof DriverMessage>;
