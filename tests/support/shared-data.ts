import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The path of a public data set kept beside the checkout. Without it, the test is skipped. */
export function sharedData(name, skip) {
  const path = fileURLToPath(new URL(`../../../shared/data/${name}`, import.meta.url));
  if (!existsSync(path)) skip(`../shared/data/${name} is absent`);
  return path;
}
