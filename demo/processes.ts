// The product's own programs as child processes, which end when this process does.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { Refusal } from '../protocol/errors.ts';
import { withoutOverrides } from '../server/environment.ts';

/** Through the core's alias, so that it is dist/ whether this file runs built or from source. */
const CORE = createRequire(import.meta.url).resolve('#core/node.js');

const PROGRAMS = {
  server: { path: 'server/cli/main.js', listens: true },
  pirServer: { path: 'pir-server/main.js', listens: true },
  trustee: { path: 'trustee/main.js', listens: false },
} as const;

export function distPath(path: string): string {
  return join(CORE, '..', '..', path);
}

/** A program that can be stopped and started again. */
export interface Service {
  /** For one that listens, resolves once it does. */
  start(): Promise<void>;
  /** Asks it to stop, or with SIGKILL crashes it, and waits until it has. */
  stop(signal?: NodeJS.Signals): Promise<void>;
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
