// The product's own programs as child processes, which end when this process does.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { Readable } from 'node:stream';
import { distPath } from '../host/dist.ts';
import { Refusal } from '../protocol/errors.ts';
import { withoutOverrides } from '../server/environment.ts';

const PROGRAMS = {
  server: { path: 'server/cli/main.js', listens: true },
  pirServer: { path: 'pir-server/main.js', listens: true },
  trustee: { path: 'trustee/main.js', listens: false },
} as const;

export { distPath };

/** A program that can be stopped and started again. */
export interface Service {
  /** For one that listens, resolves once it does. */
  start(): Promise<void>;
  /** Asks it to stop, or with SIGKILL crashes it, and waits until it has. */
  stop(signal?: NodeJS.Signals): Promise<void>;
  /** Ends the pause that it may be in. */
  wake(): void;
  isRunning(): boolean;
  pid(): number | undefined;
}

export function service(
  program: keyof typeof PROGRAMS,
  args: string[],
  env: NodeJS.ProcessEnv,
): Service {
  const { path, listens } = PROGRAMS[program];
  let child: ChildProcess | undefined;
  let exited: Promise<unknown> | undefined;
  return {
    async start() {
      child = fork(distPath(path), args, {
        env: { BLINDTAB_LOG_LEVEL: 'warn', ...withoutOverrides(process.env), ...env },
        execArgv: [],
        stdio: ['ignore', listens ? 'pipe' : 'ignore', 'inherit', 'ipc'],
      });
      exited = once(child, 'exit');
      if (!listens) return;
      // A service prints one line, when it is up.
      const announced = once(child.stdout as Readable, 'data').then(() => true);
      if (!(await Promise.race([announced, exited.then(() => false)]))) {
        throw new Refusal('not_ready', `${path} stopped before it was listening`);
      }
    },
    async stop(signal = 'SIGTERM') {
      child?.kill(signal);
      await exited;
    },
    wake: () => void child?.send('wake', () => {}),
    isRunning: () => child?.exitCode === null && child.signalCode === null,
    pid: () => child?.pid,
  };
}

/** A loopback port that nothing uses now, for services that must know each other's before they start. */
export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
