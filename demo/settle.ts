// Waits until a local network has nothing left to do.
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal, readRefusal } from '../protocol/errors.ts';
import { RUN_JOBS_ROUTE } from '../server/serve.ts';
import { awaited } from '../server/tally/status.ts';
import type { LocalNetwork } from './network.ts';

/** Long enough for the slowest single step of the largest network. */
const PATIENCE_MS = 5 * 60_000;

/** Fails at once if it would wait for a trustee that has refused, or is not running. */
export async function settle({
  url,
  context,
  trustees,
}: Pick<LocalNetwork, 'url' | 'context' | 'trustees'>): Promise<void> {
  let before: string | null = null;
  let lastChange = Date.now();
  for (;;) {
    const response = await fetch(url + RUN_JOBS_ROUTE, {
      method: 'POST',
      headers: { authorization: `Bearer ${context.keys.admin}` },
    });
    if (!response.ok) throw await readRefusal(response);

    const pending = await awaited(context);
    const state = pending
      .map(({ from, what }) => `${what} from ${from ?? 'the server'}`)
      .join('; ');
    // Twice, because what a trustee has just delivered may give the jobs more to do.
    if (state === '' && before === '') return;
    if (state !== before) lastChange = Date.now();
    before = state;

    for (const { from, what, problem } of pending) {
      const trustee = trustees.find(({ name }) => name === from);
      const stopped = trustee && !trustee.isRunning();
      trustee?.wake();
      const cause = problem?.detail ?? (stopped ? 'it is not running' : null);
      if (cause) throw new Refusal('not_ready', `${from} has not given ${what}: ${cause}`);
    }
    if (Date.now() - lastChange > PATIENCE_MS)
      throw new Refusal('not_ready', `gave up waiting for ${state}`);
    if (state !== '') await sleep(100);
  }
}
