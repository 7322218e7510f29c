// Gathers ballots into groups, since proofs are cheaper to verify together and a group shares one
// commit. Nothing waits while the verifier is idle.
export const GROUP_SIZE = 64;
export const GATHER_MS = 250;

interface Waiting<Item, Result> {
  item: Item;
  since: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

export class GroupQueue<Item, Result> {
  readonly #atOnce: number;
  readonly #handle: (group: Item[]) => Promise<Result[]>;
  /** In the order of each lane's turn. */
  readonly #lanes = new Map<string, Waiting<Item, Result>[]>();
  #running = 0;
  #timer: NodeJS.Timeout | undefined;

  /** `handle` gets items of one lane, and returns a result for each. */
  constructor(atOnce: number, handle: (group: Item[]) => Promise<Result[]>) {
    this.#atOnce = atOnce;
    this.#handle = handle;
  }

  push(lane: string, item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      const waiting = this.#lanes.get(lane) ?? [];
      waiting.push({ item, since: performance.now(), resolve, reject });
      this.#lanes.set(lane, waiting);
      this.#dispatch();
    });
  }

  #dispatch(): void {
    clearTimeout(this.#timer);
    let soonest = Number.POSITIVE_INFINITY;
    for (const [lane, waiting] of this.#lanes) {
      if (this.#running >= this.#atOnce) return;
      const left = (waiting[0]?.since ?? 0) + GATHER_MS - performance.now();
      if (this.#running > 0 && waiting.length < GROUP_SIZE && left > 0) {
        soonest = Math.min(soonest, left);
        continue;
      }
      const group = waiting.splice(0, GROUP_SIZE);
      // What is left goes to the back, where this loop meets it again.
      this.#lanes.delete(lane);
      if (waiting.length > 0) this.#lanes.set(lane, waiting);
      void this.#run(group);
    }
    if (Number.isFinite(soonest)) this.#timer = setTimeout(() => this.#dispatch(), soonest);
  }

  async #run(group: Waiting<Item, Result>[]): Promise<void> {
    this.#running++;
    try {
      const results = await this.#handle(group.map(({ item }) => item));
      for (const [index, result] of results.entries()) group[index]?.resolve(result);
    } catch (error) {
      for (const { reject } of group) reject(error);
    } finally {
      this.#running--;
      this.#dispatch();
    }
  }
}
