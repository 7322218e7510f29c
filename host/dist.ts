// Finds built files. Bundling moves code, so nothing may look for them beside its own source.
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** Through the core's alias, so that it is dist/ whether this file runs built or from source. */
const CORE = createRequire(import.meta.url).resolve('#core/node.js');

export function distPath(path: string): string {
  return join(CORE, '..', '..', path);
}
