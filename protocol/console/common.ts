// What the console API's messages share.
import { z } from 'zod';
import { Id } from '../catalog.ts';

export const IsoDate = z.iso.date();
export const Time = z.int().describe('Milliseconds since 1970');
export const Named = z.object({ id: Id, name: z.string() });
export const ById = z.strictObject({ id: Id });
export const Nothing = z.strictObject({});

export const Paging = {
  offset: z.coerce.number<number>().int().min(0).max(1e9).default(0),
  limit: z.coerce.number<number>().int().min(1).max(1000).default(100),
};

/** Only the operator may name another than the caller's own. */
export const ForAdvertiser = Id.optional().describe('One advertiser; for the operator');

export function pageOf<T extends z.ZodType>(
  item: T,
): z.ZodObject<{ total: z.ZodInt; items: z.ZodArray<T> }> {
  return z.object({ total: z.int(), items: z.array(item) });
}
