// `node scripts/core.mjs NAME...`: rebuilds only these cores, such as `ads` or `cash`.
import { buildTasks } from './lib/build.mjs';
import { buildCore } from './lib/core.mjs';
import { main } from './lib/run.mjs';
import { runTasks } from './lib/tasks.mjs';

const names = process.argv.slice(2);

/** @type {import('./lib/tasks.mjs').Task} */
const task = {
  name: 'cores',
  title: `Building ${names.join(', ') || 'every core'}`,
  needs: ['toolchain'],
  shown: true,
  run: (job) => buildCore(job, names.length > 0 ? names : undefined),
};

await main(() => runTasks([...buildTasks(), task], [task.name]));
