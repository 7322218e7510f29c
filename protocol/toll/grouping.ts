// Work that costs little more for many than for one: a commit, a request, a batch of proofs.
import { Refusal } from '../errors.ts';

export interface Grouping<Item, Result> {
  /** Most items in a group. */
  size: number;
  /** Most items that may wait. More are refused as `busy`. */
  backlog: number;
  /** Awaited before each group, so that items that are about to arrive can join it. */
  pause(): Promise<unknown>;
  /** Returns a result for each item. */
  handle(group: Item[]): Promise<Result[]>;
}

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** One group runs at a time, and what arrives meanwhile is the next. No timer holds a group back. */
export function grouped<Item, Result>({
  size,
  backlog,
  pause,
  handle,
}: Grouping<Item, Result>): (item: Item) => Promise<Result> {
  const waiting: Waiting<Item, Result>[] = [];
  let isRunning = false;

  async function drain(): Promise<void> {
    isRunning = true;
    while (waiting.length > 0) {
      await pause();
      const group = waiting.splice(0, size);
      try {
        const results = await handle(group.map(({ item }) => item));
        for (const [index, { resolve }] of group.entries()) resolve(results[index] as Result);
      } catch (error) {
        for (const { reject } of group) reject(error);
      }
    }
    isRunning = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      if (waiting.length >= backlog) throw new Refusal('busy', 'too many checks are waiting', 1);
      waiting.push({ item, resolve, reject });
      if (!isRunning) void drain();
    });
}
