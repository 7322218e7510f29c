// Where `npm run build` leaves what packaging needs. All of it ships in the installed package.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { type Files, readTree } from './files.ts';

/** This file runs from dist/server/packaging/. */
const fromPackage = (path: string): string =>
  fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const PACKAGE_DIR = fromPackage('');
export const EXTENSION_DIR = fromPackage('dist/extension');
export const SOURCE_ARCHIVE = fromPackage('dist/extension/source.zip');

/** The table of sites' topics, and the notice that travels with it. */
export const HOST_FILES = ['hosts.json', 'hosts.LICENSE.txt'];

/** Every file that is the same for all networks. */
export async function readCompiled(): Promise<Files> {
  const files = await readTree(fromPackage('dist/extension/compiled'));
  for (const name of HOST_FILES) files.set(name, await readFile(fromPackage(`dist/${name}`)));
  return files;
}

export async function packageVersion(): Promise<string> {
  return JSON.parse(await readFile(fromPackage('package.json'), 'utf8')).version;
}
