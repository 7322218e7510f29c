// Where `npm run build` leaves what packaging needs. All of it ships in the installed package.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

/** This file runs from dist/server/packaging/. */
const fromPackage = (path: string): string =>
  fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const PACKAGE_DIR = fromPackage('');
export const EXTENSION_DIR = fromPackage('dist/extension');
export const COMPILED_DIR = fromPackage('dist/extension/compiled');
export const SOURCE_ARCHIVE = fromPackage('dist/extension/source.zip');

export async function packageVersion(): Promise<string> {
  return JSON.parse(await readFile(fromPackage('package.json'), 'utf8')).version;
}
