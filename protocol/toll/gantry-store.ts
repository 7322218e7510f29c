// What a gantry keeps between runs.
import type { Sighting, Suspect } from './gantry.ts';

export type Queued = { sighting: Sighting } | { suspect: Suspect };

export interface FirstFrame {
  frame: Uint8Array;
  lane: number;
}

/** Each change is durable when its call, or the `atomically` around it, returns. */
export interface GantryStore {
  atomically<T>(work: () => T): T;
  /** An offline gantry's own list. Keeps the frame unless the token has one, which it returns. */
  remember(id: Uint8Array, month: number, first: FirstFrame): FirstFrame | undefined;
  forgetBefore(month: number): void;
  enqueue(entry: Queued): void;
  /** Removes entries, oldest first, for as long as `fits` says so. */
  dequeue(fits: (entry: Queued) => boolean): Queued[];
  queued(): number;
  /** The last batch that was made. Its signed text is kept until the operator has it. */
  lastBatch(): LastBatch | undefined;
  setLastBatch(batch: LastBatch): void;
}

export interface LastBatch {
  number: number;
  through: number;
  unsent: string | null;
}

/** For simulations. */
export function memoryGantryStore(): GantryStore {
  const firsts = new Map<string, FirstFrame & { month: number }>();
  const queue: Queued[] = [];
  let last: LastBatch | undefined;
  return {
    atomically: (work) => work(),
    remember(id, month, first) {
      const known = firsts.get(id.join());
      if (!known) firsts.set(id.join(), { ...first, month });
      return known;
    },
    forgetBefore(month) {
      for (const [id, first] of firsts) if (first.month < month) firsts.delete(id);
    },
    enqueue: (entry) => void queue.push(entry),
    dequeue(fits) {
      const end = queue.findIndex((entry) => !fits(entry));
      return queue.splice(0, end < 0 ? queue.length : end);
    },
    queued: () => queue.length,
    lastBatch: () => last,
    setLastBatch(batch) {
      last = batch;
    },
  };
}
