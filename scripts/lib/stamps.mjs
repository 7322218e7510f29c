// Tells whether a build task's files are as it left them, by their sizes and times.
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { root } from './run.mjs';

/** @typedef {{ reads: string[], writes: string[] }} Files files or folders, from the checkout */

const STAMPS = join(root, 'dist', '.stamps');
const GENERATED = ['target', 'node_modules'];

/**
 * @param {string} name of the task
 * @param {Files} files
 * @returns {{ isCurrent: boolean, remove(): void, save(): void }}
 */
export function stampOf(name, { reads, writes }) {
  const path = join(STAMPS, name);
  // Taken now, so that an edit during the build is built the next time.
  const sources = fingerprint(['scripts', ...reads]);
  /** @type {() => string} */
  const stamp = () => `${sources} ${fingerprint(writes)}`;
  return {
    isCurrent: existsSync(path) && readFileSync(path, 'utf8') === stamp(),
    remove: () => rmSync(path, { force: true }),
    save() {
      mkdirSync(STAMPS, { recursive: true });
      writeFileSync(path, stamp());
    },
  };
}

/**
 * @param {string[]} paths
 * @returns {string}
 */
function fingerprint(paths) {
  const hash = createHash('sha256');
  const queue = paths.map((path) => join(root, path));
  for (const path of queue) {
    const found = statSync(path, { throwIfNoEntry: false });
    if (found?.isDirectory()) {
      const names = readdirSync(path).filter((name) => !GENERATED.includes(name));
      queue.push(...names.map((name) => join(path, name)));
    } else {
      hash.update(`${path} ${found?.size} ${found?.mtimeMs}\n`);
    }
  }
  return hash.digest('hex');
}
