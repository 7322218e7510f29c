// `npm test [-- STAGE...]`: sets up, builds, then runs the named stages, or all but `format`.
import { ensureBrowsers } from './lib/browsers.mjs';
import { build, ensurePackages } from './lib/build.mjs';
import { main, runTool, SetupError, step } from './lib/run.mjs';
import { cargo } from './lib/rust.mjs';
import { ensureServers } from './lib/servers.mjs';

/** @type {import('node:child_process').SpawnSyncOptions} */
const shown = { stdio: ['ignore', 'inherit', 'inherit'] };

/** @type {Record<string, () => void>} */
const stages = {
  lint() {
    cargo(['fmt', '--all', '--check'], shown);
    runTool('biome', ['ci', '--error-on-warnings'], shown);
    cargo(['clippy', '--locked', '--workspace', '--all-targets', '--', '-D', 'warnings'], shown);
  },
  types() {
    for (const project of ['scripts', 'web', 'extension'])
      runTool('tsc', ['--project', project], shown);
  },
  rust() {
    const notTested = ['blindtab-node', 'blindtab-wasm', 'xtask'];
    const excluded = notTested.flatMap((name) => ['--exclude', name]);
    cargo(['test', '--locked', '--release', '--workspace', ...excluded], shown);
  },
  node() {
    ensureServers();
    runTool('vitest', ['run', '--passWithNoTests'], shown);
  },
  browser() {
    ensureBrowsers();
    runTool('playwright', ['test'], shown);
  },
  format() {
    cargo(['fmt', '--all'], shown);
    runTool('biome', ['check', '--write'], shown);
  },
};

main(() => {
  const asked = process.argv.slice(2);
  const names = asked.length > 0 ? asked : Object.keys(stages).filter((name) => name !== 'format');
  const chosen = names.map((name) => {
    const stage = stages[name];
    if (!stage) throw new SetupError(`no stage "${name}"; use ${Object.keys(stages).join(', ')}`);
    return { name, stage };
  });
  ensurePackages();
  build();
  for (const { name, stage } of chosen) step(`Stage: ${name}`, stage);
});
