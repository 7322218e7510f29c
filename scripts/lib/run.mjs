// Running programs from the set-up scripts, which may use nothing but Node's own modules.
import { spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The checkout. */
export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Where downloaded toolchains live, shared by every checkout of this user. */
export const cacheDir =
  process.env.BLINDTAB_CACHE ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'blindtab');

/** A failure whose message is all that the person needs. */
export class SetupError extends Error {}

/**
 * Runs a program to its end. Its output goes to standard error, which keeps standard output free
 * for a command's JSON.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {void}
 */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (result.status !== 0) {
    const cause = result.error?.message ?? result.signal ?? `exit code ${result.status}`;
    throw new SetupError(`\`${[program, ...args].join(' ')}\` failed (${cause})`);
  }
}

/**
 * Runs a program of an installed npm package.
 * @param {string} name
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {void}
 */
export function runTool(name, args, options) {
  run(join(root, 'node_modules', '.bin', name), args, options);
}

/**
 * What a program prints, or null if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 * @returns {string | null}
 */
export function output(program, args) {
  const result = spawnSync(program, args, { encoding: 'utf8' });
  return result.status === 0 ? result.stdout.trim() : null;
}

/**
 * The path of the first of these programs that is on PATH.
 * @param {string[]} names
 * @returns {string | null}
 */
export function findOnPath(names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return paths.find(isExecutable) ?? null;
}

/**
 * @param {string} path
 * @returns {boolean}
 */
function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Announces a step, and its time if it was long.
 * @param {string} title
 * @param {() => void} work
 * @returns {void}
 */
export function step(title, work) {
  console.error(`→ ${title}`);
  const started = Date.now();
  work();
  const seconds = Math.round((Date.now() - started) / 1000);
  if (seconds >= 5) console.error(`  ${title}: ${seconds} s`);
}

/**
 * Runs a script's body, and ends with one clear line if set-up fails.
 * @param {() => void} body
 * @returns {void}
 */
export function main(body) {
  try {
    body();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(`\nblindtab: ${error.message}`);
    process.exitCode = 1;
  }
}
