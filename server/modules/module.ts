// What the server needs of each system that it runs, and which of them are switched on.
import type { Router } from 'express';
import { MODULE_NAMES, type ModuleName } from '../../protocol/modules.ts';
import type { Config } from '../config.ts';
import type { Context } from '../context.ts';
import type { Job } from '../jobs/runner.ts';

export interface Module {
  /** `runJobs` resolves after a pass over the jobs, unless workers run them. */
  routes(context: Context, runJobs: () => Promise<void>): Router[];
  /** In the order in which they run. */
  jobs: readonly Job[];
  /** Its folders of web/src. */
  pages: readonly string[];
}

/** The code of a module that is off is never loaded. */
const LOADERS: Record<ModuleName | 'ads', () => Promise<Module>> = {
  cash: async () => (await import('./cash/module.ts')).cashModule,
  toll: async () => (await import('./toll/module.ts')).tollModule,
  ride: async () => (await import('./ride/module.ts')).rideModule,
  attest: async () => (await import('./attest/module.ts')).attestModule,
  ads: async () => (await import('../ads.ts')).adsModule,
};

export function loadModules(config: Config): Promise<Module[]> {
  const names = [...MODULE_NAMES, 'ads' as const].filter((name) => config[name].enabled);
  return Promise.all(names.map((name) => LOADERS[name]()));
}
