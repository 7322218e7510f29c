// Counts refused uploads in memory and writes them now and then, so that junk costs no disk writes.
import { dayOf } from '../../protocol/time.ts';
import type { Context } from '../context.ts';
import { addRefusals, type RefusalCount } from '../store/refusals.ts';

const FLUSH_MS = 500;

export class RefusalCounter {
  readonly #context: Context;
  readonly #counts = new Map<string, RefusalCount>();
  #timer: NodeJS.Timeout | undefined;
  #written: Promise<void> = Promise.resolve();

  constructor(context: Context) {
    this.#context = context;
  }

  count(reason: string): void {
    const day = dayOf(this.#context.now());
    const count = this.#counts.get(`${day}/${reason}`) ?? { day, reason, uploads: 0 };
    count.uploads++;
    this.#counts.set(`${day}/${reason}`, count);
    this.#timer ??= setTimeout(() => this.flush(), FLUSH_MS);
  }

  flush(): Promise<void> {
    const { store, log } = this.#context;
    const counts = [...this.#counts.values()];
    this.#counts.clear();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (counts.length > 0) {
      this.#written = this.#written
        .then(() => addRefusals(store, counts))
        .catch((err) => log.warn({ err }, 'some counts of refused ballots were not stored'));
    }
    return this.#written;
  }
}
