// A package as it is held in memory, and its two forms on disk.
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { zipSync } from 'fflate';

/** By path, with `/` between folders. */
export type Files = Map<string, Uint8Array>;

/** Every file under `dir` whose path and folders `wanted` accepts. */
export async function readTree(
  dir: string,
  wanted: (path: string) => boolean = () => true,
): Promise<Files> {
  const files: Files = new Map();
  const folders = [''];
  for (const folder of folders) {
    for (const entry of await readdir(join(dir, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (!wanted(path)) continue;
      if (entry.isDirectory()) folders.push(`${path}/`);
      else if (entry.isFile()) files.set(path, await readFile(join(dir, path)));
    }
  }
  return files;
}

/** Replaces the folder. */
export async function writeTree(dir: string, files: Files): Promise<void> {
  await rm(dir, { recursive: true, force: true });
  for (const [path, bytes] of files) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), bytes);
  }
}

/** The same files always give the same bytes, so a store's reviewer can compare a rebuild. */
export function zip(files: Files): Uint8Array {
  const sorted = [...files].sort(([a], [b]) => (a < b ? -1 : 1));
  return zipSync(Object.fromEntries(sorted), { mtime: new Date(2020, 0, 1) });
}
