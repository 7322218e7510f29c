// What every module's commands do alike: switching it on, and refusing to run while it is off.
import { existsSync } from 'node:fs';
import { Refusal } from '../../../protocol/errors.ts';
import type { ModuleName } from '../../../protocol/modules.ts';
import { withNetwork } from '../../cli/options.ts';
import { type ConfigInput, configPath, readConfig, writeConfig } from '../../config.ts';
import { type Context, createNetworkFolder } from '../../context.ts';

/**
 * Adds a module to the network in `dir`, or makes a network without ads there. The module counts as
 * on only once `prepare` has succeeded, so a failed start can be run again.
 */
export async function switchOn<Name extends ModuleName, T>(
  dir: string,
  module: Name,
  settings: ConfigInput[Name],
  prepare: (context: Context) => Promise<T>,
): Promise<T> {
  if (!existsSync(configPath(dir))) {
    await createNetworkFolder(dir, { version: 1, ads: { enabled: false } });
  }
  const config = await readConfig(dir);
  if (config[module].enabled) throw new Refusal('conflict', `${dir} already has ${module} on`);
  await writeConfig(dir, { ...config, [module]: { ...settings, enabled: false } });
  const prepared = await withNetwork(dir, prepare);
  await writeConfig(dir, { ...config, [module]: { ...settings, enabled: true } });
  return prepared;
}

/** Runs a command's body on the network in `dir`, which must have this module on. */
export async function withModule<T>(
  dir: string,
  module: ModuleName,
  body: (context: Context) => Promise<T>,
): Promise<T> {
  const start = `blindtab ${module} ${module === 'attest' ? 'setup' : 'init'}`;
  if (!existsSync(configPath(dir))) {
    throw new Refusal('bad_config', `${dir} holds no network; make one with \`${start}\``);
  }
  return withNetwork(dir, (context) => {
    if (context.config[module].enabled) return body(context);
    throw new Refusal('bad_config', `${dir} has ${module} off; switch it on with \`${start}\``);
  });
}
