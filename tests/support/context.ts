import { onTestFinished } from 'vitest';
import { DAY_MS, dayOfDate } from '../../protocol/time.ts';
import { closeContext, createNetworkFolder, openContext } from '../../server/context.ts';
import { tempDir } from './folders.ts';

export const FIRST_DAY = dayOfDate('2030-01-01');

/** A server's context in this process, on a fresh store and a clock that the test moves. */
export async function testContext(config = {}) {
  const dir = tempDir();
  await createNetworkFolder(dir, { version: 1, listen: { port: 0 }, ...config });
  const clock = { time: FIRST_DAY * DAY_MS + DAY_MS / 2 };
  const context = await openContext(dir, () => clock.time);
  onTestFinished(() => closeContext(context));
  return { context, clock };
}
