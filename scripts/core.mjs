// `node scripts/core.mjs NAME...`: rebuilds only these cores, such as `ads` or `cash`.
import { buildCore } from './lib/core.mjs';
import { main } from './lib/run.mjs';
import { ensureRust } from './lib/rust.mjs';

main(() => {
  ensureRust();
  const names = process.argv.slice(2);
  buildCore(names.length > 0 ? names : undefined, []);
});
