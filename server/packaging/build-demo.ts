// The last step of `npm run build`: the unpacked demo builds, and the archive of their source.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DEMO_PORT } from '../../protocol/network.ts';
import { assemble } from './assemble.ts';
import { readTree, writeTree, zip } from './files.ts';
import { BROWSERS, type Release } from './manifest.ts';
import {
  EXTENSION_DIR,
  PACKAGE_DIR,
  packageVersion,
  readCompiled,
  SOURCE_ARCHIVE,
} from './paths.ts';

/** Named one by one, because an operator may keep a network's keys in the checkout. */
const SOURCE =
  /^((apps|client|demo|extension|host|look|pir-server|protocol|scripts|server|trustee|wasm-core|web)(\/|$)|(package(-lock)?|tsconfig(\.base)?)\.json$|environment\.yml$|README\.md$|LICENSE-)/;
const GENERATED = /(^|\/)(target|node_modules)$/;

const release: Release = {
  build: {
    version: 1,
    name: 'Blindtab demo',
    server: `http://127.0.0.1:${DEMO_PORT}`,
    targeting: 'learned',
    pins: null,
  },
  version: await packageVersion(),
  geckoId: 'demo@blindtab.invalid',
};
const compiled = await readCompiled();
for (const browser of BROWSERS) {
  await writeTree(join(EXTENSION_DIR, browser), await assemble(compiled, browser, release));
}

const source = await readTree(PACKAGE_DIR, (path) => SOURCE.test(path) && !GENERATED.test(path));
await writeFile(SOURCE_ARCHIVE, zip(source));
