// `npm test [-- STAGE...]`: sets up, builds, then runs the named stages, or all but `format`.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBrowsers } from './lib/browsers.mjs';
import { build, ensurePackages } from './lib/build.mjs';
import { main, runTool, SetupError, step } from './lib/run.mjs';
import { cargo, workspace } from './lib/rust.mjs';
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
    // The bindings and benchmarks have no tests of their own, and are slow to build.
    const crates = readdirSync(join(workspace, 'crates'));
    const packages = crates.flatMap((name) => ['--package', `blindtab-${name}`]);
    cargo(['test', '--locked', '--release', ...packages], shown);
  },
  node() {
    ensureServers();
    runTool('vitest', ['run'], shown);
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
