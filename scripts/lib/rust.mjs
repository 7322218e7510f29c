// Puts a Rust that can build for wasm32 on this process's PATH, installing one if need be.
import { existsSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cacheDir, findOnPath, output, root, run, SetupError, step } from './run.mjs';

export const WASM_TARGET = 'wasm32-unknown-unknown';
export const workspace = join(root, 'wasm-core');

/** `rust-version` of the workspace is 1.95. */
const OLDEST_MINOR = 95;
const prefix = join(cacheDir, 'rust');

/** @returns {void} */
export function ensureRust() {
  if (!findOnPath(['cc'])) {
    throw new SetupError('Rust needs a C linker. Install `build-essential`, or the Xcode tools.');
  }
  if (isUsable('rustc')) return;
  if (!isUsable(join(prefix, 'bin', 'rustc')) && !installFromConda()) {
    installWithRustup();
    return;
  }
  process.env.PATH = `${join(prefix, 'bin')}${delimiter}${process.env.PATH}`;
}

/**
 * Runs cargo in the workspace.
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {void}
 */
export function cargo(args, options) {
  run('cargo', args, { cwd: workspace, ...options });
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

/** @returns {boolean} whether there was a conda to install with */
function installFromConda() {
  const conda = findOnPath(['micromamba', 'mamba', 'conda']);
  if (!conda) return false;
  step(`Installing Rust with the wasm32 target in ${prefix} (about 2 GB)`, () => {
    rmSync(prefix, { recursive: true, force: true });
    run(conda, ['env', 'create', '--yes', '--prefix', prefix, '--file', 'environment.yml']);
  });
  return true;
}

/** @returns {void} */
function installWithRustup() {
  if (findOnPath(['rustup'])) {
    // Without a route to its server, rustup waits for ever.
    step('Adding the wasm32 target', () =>
      run('rustup', ['target', 'add', WASM_TARGET], { timeout: 300_000 }),
    );
  }
  if (!isUsable('rustc')) {
    throw new SetupError(
      `Install Rust 1.${OLDEST_MINOR} or later with rustup, or install micromamba, and run this again.`,
    );
  }
}
