// What every program does alike: exit codes, JSON output, saying that it is up, and stopping.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, CommanderError } from 'commander';
import { asRefusal } from '../protocol/errors.ts';

/** Exits 0 on success, 1 on refused input or a failed check, and 2 on wrong usage. */
export async function runProgram(program: Command): Promise<void> {
  throwInsteadOfExiting(program);
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    const refusal = asRefusal(error);
    if (!refusal) throw error;
    console.error(`${program.name()}: ${refusal.message} [${refusal.code}]`);
    process.exitCode = 1;
  }
}

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride();
  command.commands.forEach(throwInsteadOfExiting);
}

/** With `--json`, standard output is this one value. */
export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** A service's one line on standard output. Whoever started it learns the port from it. */
export function announce(url: string): void {
  console.log(`Listening on ${url}`);
}

/** Resolves on Ctrl-C or SIGTERM, or when the Node process that forked this one is gone. */
export function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.once(event, () => resolve());
    process.channel?.unref();
  });
}

/** Waits between two rounds of work. The Node process that forked this one can cut the wait short. */
export async function pause(ms: number, stop: AbortSignal): Promise<void> {
  const over = new AbortController();
  const end = (): void => over.abort();
  const { signal } = over;
  if (stop.aborted) return;
  stop.addEventListener('abort', end, { signal });
  const waits = [sleep(ms, undefined, { signal }), once(process, 'message', { signal })];
  await Promise.race(waits).then(end, end);
}
