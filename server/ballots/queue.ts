// Gathers ballots into groups, since proofs are cheaper to verify together and a group shares one
// commit. Unless the operator asks for it, nothing waits while the verifier is idle.
export const GROUP_SIZE = 64;
const BUSY_GATHER_MS = 250;
/** The verifier uses every core. A second group keeps it busy while the first one commits. */
const GROUPS_AT_ONCE = 2;

interface Waiting<Item, Result> {
  item: Item;
  since: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

export class GroupQueue<Item, Result> {
  readonly #gatherMs: number;
  readonly #handle: (group: Item[]) => Promise<Result[]>;
  /** In the order of each lane's turn. */
  readonly #lanes = new Map<string, Waiting<Item, Result>[]>();
  #running = 0;
  #timer: NodeJS.Timeout | undefined;

  /** `handle` gets items of one lane, and returns a result for each. */
  constructor(gatherMs: number, handle: (group: Item[]) => Promise<Result[]>) {
    this.#gatherMs = gatherMs;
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
      if (this.#running >= GROUPS_AT_ONCE) return;
      const gatherMs = Math.max(this.#gatherMs, this.#running > 0 ? BUSY_GATHER_MS : 0);
      const left = (waiting[0]?.since ?? 0) + gatherMs - performance.now();
      if (waiting.length < GROUP_SIZE && left > 0) {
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
