// What a ride leaves behind. It holds no time and no place.
import { z } from 'zod';
import { fromHex, Hash, PublicKey } from '../bytes.ts';
import {
  type DocumentKind,
  openDocument,
  peekDocument,
  type Signed,
  type SigningCore,
} from '../signed.ts';
import { Day } from '../time.ts';
import { Cents } from './terms.ts';

/** `rider` and `driver` are certificate keys, and both sign. */
export const RideRecord = z.strictObject({
  version: z.literal(1),
  day: Day,
  fare: Cents,
  rider: PublicKey,
  driver: PublicKey,
});
export type RideRecord = z.infer<typeof RideRecord>;
export const RECORD: DocumentKind<RideRecord> = { name: 'ride record', schema: RideRecord };

/** The record, if both of the keys that it names signed it. */
export function openRecord(core: SigningCore, signed: Signed): RideRecord {
  const { rider, driver } = peekDocument(RECORD, signed);
  return openDocument(core, RECORD, signed, [
    { name: 'the rider', key: rider },
    { name: 'the driver', key: driver },
  ]);
}

/** The purposes under which a certificate key signs a hash. */
export const SIGNS = {
  /** Of the channel's transcript. */
  rider: 'ride rider hello',
  driver: 'ride driver hello',
  /** Of the record's id. */
  boarded: 'ride boarded',
  receipt: 'ride paid',
} as const;

export function hasSigned(
  core: SigningCore,
  key: string,
  what: keyof typeof SIGNS,
  hash: string,
  signature: string,
): boolean {
  return core.verifySignature(fromHex(key), SIGNS[what], fromHex(hash), fromHex(signature));
}

export const RecordId = Hash;

/** The context of a bill, which ties a payment to one part of one ride's fare. */
export function billContext(record: string, part: 'fee' | 'rest'): string {
  return `ride ${record} ${part}`;
}
