import { z } from 'zod';
import { Service } from '../../../protocol/attest/messages.ts';

export const AttestSettings = z.strictObject({
  enabled: z.boolean().default(false),
  /** Those whose attestations the server keeps for receivers. */
  services: z
    .array(Service)
    .max(16)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'repeats a name')
    .default([{ name: 'road', epochSeconds: 300 }]),
});
