// What every route, job and command of the server works with.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { Registry } from 'prom-client';
import { processClock } from '../host/clock.ts';
import { createLogger, type Logger } from '../host/log.ts';
import { Refusal } from '../protocol/errors.ts';
import type { Clock } from '../protocol/time.ts';
import { type Config, type ConfigInput, configPath, readConfig, writeConfig } from './config.ts';
import { type Environment, withOverrides } from './environment.ts';
import { createKeys, keysPath, type OperatorKeys, readKeys } from './keys.ts';
import { openStore, type Store } from './store/open.ts';

export interface Context {
  /** The network's folder. */
  dir: string;
  config: Config;
  keys: OperatorKeys;
  store: Store;
  now: Clock;
  log: Logger;
  metrics: Registry;
  /** What must finish before the store closes. */
  closers: (() => Promise<void>)[];
}

/** Makes the folder of a new network. It never replaces one. */
export async function createNetworkFolder(dir: string, config: ConfigInput): Promise<void> {
  if (existsSync(configPath(dir)) || existsSync(keysPath(dir))) {
    throw new Refusal('conflict', `${dir} already holds a network`);
  }
  await mkdir(dir, { recursive: true, mode: 0o700 }).catch((error: NodeJS.ErrnoException) => {
    throw new Refusal('bad_request', `cannot make the folder ${dir} (${error.code})`);
  });
  await writeConfig(dir, config);
  await createKeys(dir);
}

/** A network's settings, with what `environment` overrides. */
async function readSettings(dir: string, environment: Environment = {}): Promise<Config> {
  if (!existsSync(configPath(dir))) {
    throw new Refusal('bad_config', `${dir} holds no network; make one with \`blindtab init\``);
  }
  return withOverrides(await readConfig(dir), environment);
}

/** End with {@link closeContext}. */
export async function openContext(
  dir: string,
  now: Clock = processClock,
  environment: Environment = {},
): Promise<Context> {
  const config = await readSettings(dir, environment);
  const keys = await readKeys(dir);
  const store = await openStore(dir, config.database);
  const log = createLogger('server');
  return { dir, config, keys, store, now, log, metrics: new Registry(), closers: [] };
}

export async function closeContext(context: Context): Promise<void> {
  for (const close of context.closers.splice(0)) await close();
  await context.store.destroy();
}
