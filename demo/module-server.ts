// A server with modules and no ads, as its own process on loopback, for demos and tests.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLOCK_FILE_VARIABLE } from '../host/clock.ts';
import type { Clock } from '../protocol/time.ts';
import type { ConfigInput } from '../server/config.ts';
import { type Context, closeContext, createNetworkFolder, openContext } from '../server/context.ts';
import { shareClock } from './clock.ts';
import { freePort, type Service, service } from './processes.ts';

export interface ModuleServerOptions {
  /** Given the server's origin, so that one module can name another's. */
  config(url: string): Partial<ConfigInput>;
  /** Makes keys and the like, before the server starts. */
  prepare?(context: Context): Promise<unknown>;
  /** By default, any free one. */
  port?: number | undefined;
  /** Where the clock starts; the default is now. */
  time?: number;
  /** Its milliseconds for each real one; the default is 1. At 0 only `setTime` moves it. */
  speed?: number;
}

export interface ModuleServer {
  url: string;
  /** The operator's view of its own folder and store, as a command has it. */
  context: Context;
  /** What puts another process on this clock. */
  env: NodeJS.ProcessEnv;
  server: Service;
  now: Clock;
  setTime(time: number): void;
  /** Also removes the folder. */
  stop(): Promise<void>;
}

export async function startModuleServer(options: ModuleServerOptions): Promise<ModuleServer> {
  const root = await mkdtemp(join(tmpdir(), 'blindtab-'));
  const undo: (() => Promise<unknown>)[] = [() => rm(root, { recursive: true, force: true })];
  const stop = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    const { time = Date.now(), speed = 1 } = options;
    const clock = shareClock(join(root, 'clock.json'), time, speed);
    const env = { [CLOCK_FILE_VARIABLE]: clock.path };
    const port = options.port || (await freePort());
    const url = `http://127.0.0.1:${port}`;
    const dir = join(root, 'operator');
    await createNetworkFolder(dir, {
      version: 1,
      ads: { enabled: false },
      jobs: { intervalMs: 1000 },
      listen: { port },
      ...options.config(url),
    });
    const context = await openContext(dir, clock.now);
    undo.push(() => closeContext(context));
    await options.prepare?.(context);
    const server = service('server', ['serve', '--dir', dir], env);
    undo.push(server.stop);
    await server.start();
    return { url, context, env, server, now: clock.now, setTime: clock.set, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
