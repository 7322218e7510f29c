// Everything between a fresh clone and a full dist/.
import { chmodSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buildCore } from './core.mjs';
import { buildExtension } from './extension.mjs';
import { root, run, runTool, SetupError, step } from './run.mjs';
import { ensureRust } from './rust.mjs';

/** Set while this script runs `npm ci`, whose `prepare` step would start it again. */
export const NESTED = 'BLINDTAB_INSTALLING';

/** @returns {void} */
export function ensurePackages() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new SetupError(`Node ${process.versions.node} is too old. Install 20.19 or later.`);
  }
  const installed = join(root, 'node_modules', '.package-lock.json');
  const wanted = join(root, 'package-lock.json');
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(wanted).mtimeMs) return;
  step('Installing packages (SQLite may compile for a minute)', () =>
    run('npm', ['ci', '--include=dev'], { env: { ...process.env, [NESTED]: '1' } }),
  );
}

/** @returns {void} */
export function build() {
  ensureRust();
  buildCore();
  step('Building the services', () => {
    runTool('tsc', ['--project', 'tsconfig.json']);
    const cli = join(root, 'dist', 'server', 'cli', 'main.js');
    if (existsSync(cli)) chmodSync(cli, 0o755);
  });
  step('Building the extension', buildExtension);
  step('Building the web pages', () =>
    runTool('vite', ['build', '--config', 'web/vite.config.ts']),
  );
}
