// Where `npm run build` leaves what packaging needs. All of it ships in the installed package.
import { readFile } from 'node:fs/promises';
import { distPath } from '../../host/dist.ts';
import { type Files, readTree } from './files.ts';

export const PACKAGE_DIR = distPath('..');
export const EXTENSION_DIR = distPath('extension');
export const SOURCE_ARCHIVE = distPath('extension/source.zip');

/** The table of sites' topics, and the notice that travels with it. */
export const HOST_FILES = ['hosts.json', 'hosts.LICENSE.txt'];

/** Every file that is the same for all networks. */
export async function readCompiled(): Promise<Files> {
  const files = await readTree(distPath('extension/compiled'));
  for (const name of HOST_FILES) files.set(name, await readFile(distPath(name)));
  files.set('CORE-LICENSES.md', await readFile(distPath('core/CORE-LICENSES.md')));
  return files;
}

export async function packageVersion(): Promise<string> {
  return JSON.parse(await readFile(distPath('../package.json'), 'utf8')).version;
}
