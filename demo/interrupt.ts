import { untilStopped } from '../host/process.ts';

/** Gives `work` a signal that Ctrl-C aborts, so that it can clean up. Ending by it is no error. */
export async function untilInterrupted(
  work: (signal: AbortSignal) => Promise<void>,
): Promise<boolean> {
  const stop = new AbortController();
  void untilStopped().then(() => stop.abort());
  try {
    await work(stop.signal);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  }
  return stop.signal.aborted;
}
