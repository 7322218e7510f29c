// What an app keeps between runs: named JSON documents, each changed under its own lock.
import type { z } from 'zod';
import { parseJson } from '../../protocol/parse.ts';
import { inSequence } from '../../protocol/sequence.ts';

/** A place for text: IndexedDB in a page, a folder for a command, memory in a simulation. */
export interface Shelf {
  get(name: string): Promise<string | null>;
  /** Resolves once the text is durable. Null removes it. */
  put(name: string, text: string | null): Promise<void>;
  /** Runs alone among all tabs and processes that use this name. It is not re-entrant. */
  lock<T>(name: string, work: () => Promise<T>): Promise<T>;
}

export interface Saved<State> {
  read(): Promise<State>;
  /**
   * Under the lock, lets `change` alter the state in place, and resolves once that is durable. If
   * it throws, or leaves a state that could not be read back, nothing is written.
   */
  update<T>(change: (state: State) => T | Promise<T>): Promise<T>;
}

/** A document that is damaged or newer than this release is refused, and never overwritten. */
export function saved<State extends { version: number }>(
  shelf: Shelf,
  name: string,
  schema: z.ZodType<State>,
  empty: () => State,
): Saved<State> {
  /** The last write as it reads back, which spares the next reader its parsing. */
  let written: { text: string; state: State } | undefined;

  function open(text: string | null): State {
    const last = written;
    written = undefined;
    if (text === null) return empty();
    if (text === last?.text) return last.state;
    return parseJson(schema, text, `the saved ${name}`, 'bad_encoding');
  }

  return {
    read: async () => open(await shelf.get(name)),
    update: (change) =>
      shelf.lock(name, async () => {
        const before = await shelf.get(name);
        const state = open(before);
        const result = await change(state);
        const text = JSON.stringify(state);
        if (text === before) return result;
        written = { text, state: parseJson(schema, text, `the changed ${name}`, 'bad_encoding') };
        await shelf.put(name, text);
        return result;
      }),
  };
}

/** A copy of `texts` is a copy of the device. */
export function memoryShelf(texts: Map<string, string> = new Map()): Shelf {
  const locks = new Map<string, ReturnType<typeof inSequence>>();
  return {
    get: async (name) => texts.get(name) ?? null,
    put: async (name, text) => void (text === null ? texts.delete(name) : texts.set(name, text)),
    lock(name, work) {
      const inTurn = locks.get(name) ?? inSequence();
      locks.set(name, inTurn);
      return inTurn(work);
    },
  };
}
