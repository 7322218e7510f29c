// Batches of ballots, from the first one accepted to their totals.
import type { Counters } from '../../protocol/manifest.ts';
import type { Store } from './open.ts';

/**
 * `open` takes ballots, or waits to be merged. `closed` has its ballots fixed and exactly one row
 * in `sums`, and waits for the trustees. `final` has totals. `unopened` never will.
 */
export type BatchState = 'open' | 'closed' | 'final' | 'unopened';

export interface Batch {
  id: string;
  manifest: string;
  edition: number;
  /** Null if unknown, or once merged with another. */
  language: string | null;
  country: string | null;
  first_day: number;
  last_day: number;
  ballots: number;
  state: BatchState;
}

export interface BatchTables {
  batches: Batch & {
    /** Set while the batch takes the ballots of one manifest, day and bucket; no other then does. */
    lane: string | null;
    /** The day on which its first ballot arrived. */
    begun_day: number | null;
  };
  /** Accepted ballots. Their bodies are never stored. `key` is K. */
  ballots: {
    manifest: string;
    key: Uint8Array;
    batch: string;
    day: number;
    bucket: number;
    tag: Uint8Array;
  };
  /** A batch's encrypted sum is the sum of its rows. */
  sums: { id: string; batch: string; sum: Uint8Array };
  /** Decrypted counters; under noise they can be negative. An ad with all zeros has no row. */
  totals: { batch: string; ad: string } & Counters;
}

export function batchesInState(store: Store, state: BatchState): Promise<Batch[]> {
  return store
    .selectFrom('batches')
    .selectAll()
    .where('state', '=', state)
    .orderBy('first_day')
    .orderBy('id')
    .execute();
}
