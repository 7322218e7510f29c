// The stages of `npm test`. The two test suites take turns at normal priority, so that neither
// starves the other's servers; compilers fill the time in which they wait.
import { BROWSER_NAMES, browserPath, missingBrowsers } from './browsers.mjs';
import { BUILD } from './build.mjs';
import { shippedPackages, wasmModules } from './core.mjs';
import { installPackages } from './packages.mjs';
import { tool } from './run.mjs';
import { cargo } from './rust.mjs';
import { installServersFromConda, missingServers } from './servers.mjs';

/** @typedef {import('./tasks.mjs').Task} Task */

export const STAGES = ['lint', 'browser', 'node', 'types', 'rust', 'clippy'];

/** Where SQLite has to compile, this takes a third of the time. No test depends on its speed. */
export const QUICK_COMPILE = { CFLAGS: '-O1', CXXFLAGS: '-O1' };

/** Every Node process would read these at its start, and tests reach only loopback. */
const TEST_ENV = { NODE_EXTRA_CA_CERTS: undefined };

/** @type {Task[]} */
export const checkTasks = [
  {
    name: 'servers',
    title: 'Installing the servers that tests start',
    lane: 'system',
    isDone: () => missingServers().length === 0,
    async run(job) {
      await installPackages(job, missingServers());
      if (missingServers().length > 0) await installServersFromConda(job);
    },
  },
  {
    name: 'browsers',
    title: 'Installing browsers',
    lane: 'system',
    isDone: () => missingBrowsers().length === 0,
    async run(job) {
      await installPackages(job, missingBrowsers());
      BROWSER_NAMES.forEach(browserPath);
    },
  },
  {
    name: 'lint',
    title: 'rustfmt and Biome',
    needs: ['packages', 'toolchain'],
    async run(job) {
      await cargo(job, ['fmt', '--all', '--check']);
      await job.run(tool('biome'), ['ci', '--error-on-warnings']);
    },
  },
  {
    name: 'browser',
    title: 'Playwright',
    needs: [...BUILD, 'browsers'],
    lane: 'suites',
    shown: true,
    run: (job) => job.run(tool('playwright'), ['test'], { env: TEST_ENV }),
  },
  {
    name: 'node',
    title: 'Vitest',
    needs: [...BUILD, 'servers'],
    lane: 'suites',
    shown: true,
    run: (job) => job.run(tool('vitest'), ['run'], { env: TEST_ENV }),
  },
  {
    name: 'types',
    title: 'The type checker',
    needs: ['packages', 'core'],
    spare: true,
    async run(job) {
      for (const project of ['.', 'scripts', 'web', 'extension']) {
        await job.run(tool('tsc'), ['--project', project]);
      }
    },
  },
  {
    name: 'rust',
    title: 'The crates’ tests',
    needs: ['toolchain'],
    lane: 'cargo',
    spare: true,
    shown: true,
    run: (job) =>
      cargo(job, [
        'test',
        '--locked',
        '--release',
        '--quiet',
        '--no-fail-fast',
        '--package',
        'blindtab-hostile',
        ...shippedPackages(),
      ]),
  },
  {
    name: 'clippy',
    title: 'Clippy',
    needs: ['toolchain'],
    lane: 'cargo',
    spare: true,
    // In the build's own profiles, so that it finds the macros and build scripts compiled.
    async run(job) {
      for (const scope of [['--release', '--workspace', '--all-targets'], wasmModules()]) {
        await cargo(job, ['clippy', '--locked', '--quiet', ...scope, '--', '-D', 'warnings']);
      }
    },
  },
  {
    name: 'format',
    title: 'Formatting',
    needs: ['packages', 'toolchain'],
    shown: true,
    async run(job) {
      await cargo(job, ['fmt', '--all']);
      await job.run(tool('biome'), ['check', '--write']);
    },
  },
];
