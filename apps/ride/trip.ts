// A trip and its price. Rider and driver each work it out from the public map and tariff.
import { z } from 'zod';
import { Refusal } from '../../protocol/errors.ts';
import { Cents, fareOf } from '../../protocol/ride/terms.ts';
import type { Service } from './operator.ts';

/** `pickup` and `destination` are junctions. */
export const Trip = z.object({
  pickup: z.int(),
  destination: z.int(),
  metres: z.int(),
  fare: Cents,
  /** The part of the fare that is paid on booking. */
  fee: Cents,
});
export type Trip = z.infer<typeof Trip>;

export function quote({ city, terms }: Service, pickup: number, destination: number): Trip {
  if (pickup === destination) {
    throw new Refusal('bad_request', 'the destination is the same junction as the pickup');
  }
  const { metres } = city.route(pickup, destination);
  const { tariff } = terms;
  return { pickup, destination, metres, fare: fareOf(tariff, metres), fee: tariff.bookingFee };
}
