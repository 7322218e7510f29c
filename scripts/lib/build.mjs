// Everything between a fresh clone and a full dist/.
import { chmodSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buildCore } from './core.mjs';
import { buildHostTable } from './hosts.mjs';
import { root, tool } from './run.mjs';
import { findRust, installRust } from './rust.mjs';

/** @typedef {import('./tasks.mjs').Task} Task */

/** Set while this script runs `npm ci`, whose `prepare` step would start it again. */
export const NESTED = 'BLINDTAB_INSTALLING';

const SETTINGS = ['package.json', 'package-lock.json', 'tsconfig.base.json', 'tsconfig.json'];
const SERVICES = ['apps', 'client', 'demo', 'host', 'pir-server', 'protocol', 'server', 'trustee'];

/** The tasks that no other task of the build needs. */
export const BUILD = ['extension', 'web'];

/**
 * @param {{ hasPackages?: boolean, installEnv?: NodeJS.ProcessEnv }} [options]
 * @returns {Task[]}
 */
export function buildTasks({ hasPackages = false, installEnv = {} } = {}) {
  return [
    {
      name: 'packages',
      title: 'Installing npm packages (SQLite may compile for a minute)',
      isDone: () => hasPackages || arePackagesCurrent(),
      run: (job) =>
        job.run('npm', ['ci', '--include=dev'], {
          env: { ...ownHeaders(), ...installEnv, [NESTED]: '1' },
        }),
    },
    {
      name: 'toolchain',
      title: 'Installing Rust with the wasm32 target',
      isDone: findRust,
      run: installRust,
    },
    {
      name: 'core',
      title: 'Building the core for Node and for browsers (minutes, the first time)',
      needs: ['toolchain'],
      lane: 'cargo',
      files: { reads: ['wasm-core'], writes: ['dist/core'] },
      run: (job) => buildCore(job),
    },
    {
      name: 'services',
      title: 'Building the command and the services',
      needs: ['packages'],
      files: {
        reads: [...SETTINGS, ...SERVICES],
        writes: ['dist/server', 'dist/pir-server', 'dist/trustee', 'dist/chunks'],
      },
      async run(job) {
        await job.run(tool('vite'), ['build', '--config', 'scripts/services.config.ts']);
        chmodSync(join(root, 'dist', 'server', 'cli', 'main.js'), 0o755);
      },
    },
    {
      name: 'hosts',
      title: 'Building the table of sites',
      needs: ['packages'],
      files: { reads: SETTINGS, writes: ['dist/hosts.json', 'dist/hosts.LICENSE.txt'] },
      run: async () => buildHostTable(),
    },
    {
      name: 'extension',
      title: 'Building the extension',
      needs: ['core', 'services', 'hosts'],
      files: {
        // It carries an archive of all the source.
        reads: [...SETTINGS, ...SERVICES, 'extension', 'look', 'web', 'wasm-core', 'dist/core'],
        writes: ['dist/extension'],
      },
      async run(job) {
        await job.run(tool('vite'), ['build', '--config', 'extension/vite.config.ts']);
        await job.run(process.execPath, ['dist/server/packaging/build-demo.js']);
      },
    },
    {
      name: 'web',
      title: 'Building the web pages',
      needs: ['core', 'packages'],
      files: {
        reads: [...SETTINGS, 'apps', 'look', 'protocol', 'web', 'dist/core'],
        writes: ['dist/web'],
      },
      run: (job) => job.run(tool('vite'), ['build', '--config', 'web/vite.config.ts']),
    },
  ];
}

/** @returns {boolean} */
function arePackagesCurrent() {
  const installed = join(root, 'node_modules', '.package-lock.json');
  const wanted = join(root, 'package-lock.json');
  return existsSync(installed) && statSync(installed).mtimeMs >= statSync(wanted).mtimeMs;
}

/**
 * Has SQLite compile against the headers that came with this Node. Left alone, node-gyp downloads
 * them, which fails on a machine that reaches only a package registry.
 * @returns {NodeJS.ProcessEnv}
 */
function ownHeaders() {
  const prefix = join(process.execPath, '..', '..');
  if (!existsSync(join(prefix, 'include', 'node', 'common.gypi'))) return {};
  return { npm_config_nodedir: process.env.npm_config_nodedir ?? prefix };
}
