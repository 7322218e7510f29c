// The network's state, for its operator.
import { z } from 'zod';
import { Hash, PublicKey } from '../bytes.ts';
import { IsoDate, Time } from './common.ts';

export const BatchView = z.object({
  id: z.string(),
  from: IsoDate,
  to: IsoDate,
  bucket: z.string(),
  ballots: z.int(),
  state: z.enum(['open', 'closed', 'final', 'unopened']),
  reason: z.string().nullable().describe('Why it stays unopened'),
});

export const NetworkStatus = z.object({
  minBatch: z.int(),
  epochs: z.array(
    z.object({
      id: Hash,
      from: IsoDate,
      to: IsoDate,
      slots: z.int(),
      slotsTaken: z.int(),
      ballots: z.int(),
    }),
  ),
  batches: z.array(BatchView).describe('The latest 100'),
  trustees: z.array(
    z.object({
      name: z.string(),
      key: PublicKey,
      seen: Time.nullable(),
      audits: z.object({ passed: z.int(), failed: z.int() }),
      problems: z.array(z.object({ time: Time, code: z.string(), detail: z.string() })),
    }),
  ),
  awaited: z.array(
    z.object({ from: z.string().nullable(), what: z.string(), problem: z.string().nullable() }),
  ),
  refused: z
    .array(z.object({ reason: z.string(), uploads: z.int(), last: IsoDate }))
    .describe('Ballots refused in the last 30 days'),
});
export type NetworkStatus = z.infer<typeof NetworkStatus>;
