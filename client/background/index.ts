import { Refusal } from '../../protocol/errors.ts';
import { inSequence } from '../../protocol/sequence.ts';
import type { Background, BackgroundOptions } from '../api/background.ts';
import { QUEUE } from '../store/counting.ts';
import { OUTBOX } from '../store/network.ts';
import { load, update } from '../store/record.ts';
import { NewerStore, openVault } from '../store/vault.ts';
import { checkInclusion } from './inclusion.ts';
import { adoptPins } from './pins.ts';
import { type Run, startRun, Withdrawn } from './run.ts';
import { fetchNow, sendNow, tick } from './tasks.ts';

export function createBackground(options: BackgroundOptions): Background {
  const vault = openVault(options);
  const inTurn = inSequence();

  /** Null without consent, and on a store that a later release wrote. */
  const call = <T>(body: (run: Run) => Promise<T>): Promise<T | null> =>
    inTurn(async () => {
      try {
        const run = await startRun(options, vault);
        await adoptPins(run);
        return await body(run);
      } catch (error) {
        if (error instanceof Withdrawn || error instanceof NewerStore) return null;
        throw error;
      }
    });

  async function demand<T>(body: (run: Run) => Promise<T>): Promise<T> {
    const result = await call(body);
    if (result === null) throw new Refusal('forbidden', 'ads are off on this device');
    return result;
  }

  return {
    tick: async () => ({ nextAt: await call(tick) }),
    sendNow: async () => (await call(sendNow)) ?? { state: 'off' },
    fetchNow: async () => (await call(fetchNow)) ?? { state: 'off' },
    checkBallot: (sha256) => demand((run) => checkInclusion(run, sha256)),

    enqueue: (events) =>
      demand((run) => {
        const at = run.now();
        const added = events.map(({ ad, kind, first = false, reason = 'none' }) => ({
          at,
          label: { ad, headline: '', advertiser: '' },
          kind,
          first,
          reason,
        }));
        return run.write((writer) => update(writer, QUEUE, (queue) => [...queue, ...added]));
      }),
    queueIsEmpty: () =>
      vault.read(
        async (reader) => (await load(reader, QUEUE)).length === 0 && !(await load(reader, OUTBOX)),
      ),
  };
}
