// What the set-up scripts share. They run before `npm ci`, so they use only Node's own modules.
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
 * The path of an installed npm package's program.
 * @param {string} name
 * @returns {string}
 */
export function tool(name) {
  return join(root, 'node_modules', '.bin', name);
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
 * Runs a script's body, and ends with one clear line if set-up fails.
 * @param {() => Promise<void>} body
 * @returns {Promise<void>}
 */
export async function main(body) {
  try {
    const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
    if (major < 20 || (major === 20 && minor < 19)) {
      throw new SetupError(`Node ${process.versions.node} is too old. Install 20.19 or later.`);
    }
    await body();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(`\nblindtab: ${error.message}`);
    process.exitCode = 1;
  }
}
