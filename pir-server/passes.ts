// One pass runs at a time, on every core. Requests that arrive meanwhile share the next one.
import type { Database } from './edition.ts';

/** Past this a request gets no cheaper, and only waits longer for the others. */
const PASS_SIZE = 16;

interface Waiting {
  database: Database;
  request: Uint8Array;
  isWanted(): boolean;
  resolve(answer: Uint8Array | undefined): void;
  reject(error: unknown): void;
}

/** Resolves with the answer, or with nothing if it was no longer wanted when its turn came. */
export type Enqueue = (
  database: Database,
  request: Uint8Array,
  isWanted: () => boolean,
) => Promise<Uint8Array | undefined>;

export function createPasses(onPass: (requests: number, seconds: number) => void): Enqueue {
  let waiting: Waiting[] = [];
  let running = false;

  async function runPass(database: Database): Promise<void> {
    const due = waiting.filter((entry) => entry.database === database).slice(0, PASS_SIZE);
    waiting = waiting.filter((entry) => !due.includes(entry));
    const wanted = due.filter(({ isWanted }) => isWanted());
    try {
      const started = performance.now();
      const answers = await database.answer(wanted.map(({ request }) => request));
      if (wanted.length > 0) onPass(wanted.length, (performance.now() - started) / 1000);
      for (const entry of due) entry.resolve(answers[wanted.indexOf(entry)]);
    } catch (error) {
      for (const { reject } of due) reject(error);
    }
  }

  async function runAll(): Promise<void> {
    running = true;
    // The oldest request names the next database, so no edition starves.
    while (waiting[0]) await runPass(waiting[0].database);
    running = false;
  }

  return (database, request, isWanted) =>
    new Promise((resolve, reject) => {
      waiting.push({ database, request, isWanted, resolve, reject });
      if (!running) void runAll();
    });
}
