// What the demo and replay need of a terminal.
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

/** Text to the left and numbers to the right, under their keys. */
export function printTable(rows: readonly Record<string, string | number>[]): void {
  const columns = Object.entries(rows[0] ?? {}).map(([key, sample]) => {
    // Control characters in a person's text could redraw the terminal.
    const cells = [key, ...rows.map((row) => String(row[key]).replace(/\p{Cc}/gu, ' '))];
    const width = cells.reduce((most, { length }) => Math.max(most, length), 0);
    return cells.map((cell) =>
      typeof sample === 'number' ? cell.padStart(width) : cell.padEnd(width),
    );
  });
  for (const line of columns[0]?.keys() ?? []) {
    console.log(columns.map((cells) => cells[line]).join('  '));
  }
}
