// `npm run build`: installs what is missing, then builds everything into dist/.
// With `--prepare` it runs inside `npm install`, which has the packages in hand.
import { build, ensurePackages, NESTED } from './lib/build.mjs';
import { main } from './lib/run.mjs';

main(() => {
  if (process.env[NESTED]) return;
  if (!process.argv.includes('--prepare')) ensurePackages();
  build();
});
