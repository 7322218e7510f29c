// A driver's requests that only some operators take: paying in cash, and attesting the vehicle.
import { z } from 'zod';
import { attestationSchema, vehicleChallengeSchema } from '../attest/gate.ts';
import { MAX_AMOUNT } from '../cash/amounts.ts';
import { BillText, PaymentText } from '../cash/messages.ts';
import { driverCall, Statement } from './driver.ts';

export const BILL = driverCall(
  'bill',
  { cents: z.int().min(1).max(MAX_AMOUNT) },
  z.object({ bill: BillText }),
);

export const PAY = driverCall('pay', { payment: PaymentText }, Statement);

export const CHALLENGE = driverCall('challenge', {}, vehicleChallengeSchema);

export const ATTEST = driverCall('attest', { attestation: attestationSchema }, z.object({}));

/** Bound to the root key, so that no other operator can ask a car for the same pseudonym. */
export function tollService(rootKey: string): string {
  return `toll:${rootKey}`;
}
