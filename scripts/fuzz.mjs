// `npm run fuzz -- [SECONDS] [PREFIX]`: libFuzzer on each parser of the core, or those under a
// prefix such as `toll/`. It passes cargo-fuzz's flags itself, so it needs only stable Rust.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buildTasks } from './lib/build.mjs';
import { main, output, SetupError } from './lib/run.mjs';
import { workspace } from './lib/rust.mjs';
import { runTasks } from './lib/tasks.mjs';

/** @typedef {import('./lib/job.mjs').Job} Job */

const COVERAGE = [
  '-Cpasses=sancov-module',
  '-Cllvm-args=-sanitizer-coverage-level=4',
  '-Cllvm-args=-sanitizer-coverage-inline-8bit-counters',
  '-Cllvm-args=-sanitizer-coverage-pc-table',
  '-Cllvm-args=-sanitizer-coverage-trace-compares',
];

const [seconds = '10', prefix = ''] = process.argv.slice(2);
const work = join(workspace, 'target', 'fuzz');
const corpus = join(work, 'corpus');

/**
 * @param {Job} job
 * @returns {Promise<string>} the fuzzer's path
 */
async function build(job) {
  // A stated target keeps the flags away from build scripts.
  const host = output('rustc', ['--print', 'host-tuple']) ?? '';
  const crate = ['--package', 'blindtab-fuzz', '--features', 'engine'];
  const place = ['--profile', 'fuzz', '--target', host, '--target-dir', work];
  await job.run('cargo', ['build', '--locked', ...crate, ...place], {
    cwd: workspace,
    env: { RUSTFLAGS: COVERAGE.join(' ') },
  });
  return join(work, host, 'fuzz', 'parsers');
}

/**
 * @param {Job} job
 * @returns {Promise<void>}
 */
async function fuzz(job) {
  const fuzzer = await build(job);
  await job.run(fuzzer, [], { env: { BLINDTAB_CORPUS: corpus } });
  const targets = readdirSync(corpus)
    .flatMap((system) => readdirSync(join(corpus, system)).map((name) => `${system}/${name}`))
    .filter((target) => target.startsWith(prefix));
  if (targets.length === 0) throw new SetupError(`no target starts with "${prefix}"`);

  /** @type {string[]} */
  const failed = [];
  for (const target of targets) {
    const folder = join(corpus, target);
    const flags = [
      `-max_total_time=${seconds}`,
      `-max_len=${2 * statSync(join(folder, 'good')).size + 64}`,
      `-artifact_prefix=${join(work, target.replace('/', '-'))}-`,
    ];
    await job.run(fuzzer, [folder, ...flags], { env: { BLINDTAB_TARGET: target } }).then(
      () => job.say(`  ${target}: no fault; ${readdirSync(folder).length} inputs in its corpus`),
      () => failed.push(target),
    );
  }
  if (failed.length > 0) throw new SetupError(`faults in ${failed.join(', ')}; see ${work}`);
}

await main(() => {
  if (!/^[1-9]\d*$/.test(seconds)) throw new SetupError('use: npm run fuzz -- [SECONDS] [PREFIX]');
  const title = `Fuzzing each target for ${seconds} s`;
  return runTasks(
    [...buildTasks(), { name: 'fuzz', title, needs: ['toolchain'], run: fuzz }],
    ['fuzz'],
  );
});
