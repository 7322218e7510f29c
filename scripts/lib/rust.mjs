// Finds a Rust that can build for wasm32, or installs one.
import { existsSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cacheDir, findOnPath, output, root, SetupError } from './run.mjs';

/** @typedef {import('./job.mjs').Job} Job */

export const WASM_TARGET = 'wasm32-unknown-unknown';
export const workspace = join(root, 'wasm-core');

/** `rust-version` of the workspace is 1.95. */
const OLDEST_MINOR = 95;
const prefix = join(cacheDir, 'rust');

/**
 * Puts the Rust that set-up installed on this process's PATH, unless the one there will do.
 * @returns {boolean} whether there is one
 */
export function findRust() {
  if (!findOnPath(['cc'])) {
    throw new SetupError('Rust needs a C linker. Install `build-essential`, or the Xcode tools.');
  }
  if (isUsable('rustc')) return true;
  if (!isUsable(join(prefix, 'bin', 'rustc'))) return false;
  process.env.PATH = `${join(prefix, 'bin')}${delimiter}${process.env.PATH}`;
  return true;
}

/**
 * @param {Job} job
 * @returns {Promise<void>}
 */
export async function installRust(job) {
  const conda = findOnPath(['micromamba', 'mamba', 'conda']);
  if (conda) {
    job.say(`  from conda-forge, in ${prefix} (about 2 GB)`);
    rmSync(prefix, { recursive: true, force: true });
    await job.run(conda, [
      'env',
      'create',
      '--yes',
      '--prefix',
      prefix,
      '--file',
      'environment.yml',
    ]);
  } else if (findOnPath(['rustup'])) {
    // Without a route to its server, rustup waits for ever.
    await job.run('rustup', ['target', 'add', WASM_TARGET], { timeout: 300_000 });
  }
  if (!findRust()) {
    throw new SetupError(
      `Install Rust 1.${OLDEST_MINOR} or later with rustup, or install micromamba, and run this again.`,
    );
  }
}

/**
 * Runs cargo in the workspace.
 * @param {Job} job
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export function cargo(job, args) {
  return job.run('cargo', args, { cwd: workspace });
}

/**
 * @param {string} rustc
 * @returns {boolean}
 */
function isUsable(rustc) {
  const minor = Number(output(rustc, ['--version'])?.match(/^rustc 1\.(\d+)/)?.[1]);
  const libraries = output(rustc, ['--print', 'target-libdir', '--target', WASM_TARGET]);
  return minor >= OLDEST_MINOR && libraries !== null && existsSync(libraries);
}
