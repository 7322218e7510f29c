// Between the server and a PIR server, which devices never reach directly.
//
// A PIR server reads the directory, catalogs and packs from the server's public routes. The server
// checks each request's token, sends the bare request to every PIR server of one replica set, and
// joins their answers in order.
import { z } from 'zod';

export const PIR_ROUTES = {
  /**
   * POST a bare PIR request: this server's groups of the answer, in order. `stale_catalog` if the
   * directory does not list the request's catalog; `not_ready` or `busy` with `Retry-After`.
   */
  answers: '/v1/answers',
} as const;

/** `2/3`: the second of three servers that share every database. */
export const PirPart = z
  .string()
  .regex(/^[1-9]\d*\/[1-9]\d*$/, 'needs the form 2/3')
  .transform((text) => {
    const [part = 1, of = 1] = text.split('/').map(Number);
    return { part, of };
  })
  .refine(({ part, of }) => part <= of, 'names a part past the last');
export type PirPart = z.infer<typeof PirPart>;

/** The consecutive groups that one part serves. It may have none. */
export function groupsOfPart({ part, of }: PirPart, groups: number): number[] {
  const start = Math.ceil(((part - 1) * groups) / of);
  const end = Math.ceil((part * groups) / of);
  return Array.from({ length: end - start }, (_, offset) => start + offset);
}
