// `npm run build [-- TASK...]`: installs what is missing, then builds what has changed into dist/.
// Named tasks run without those that they need. `--prepare` is for `npm install`, which has the
// packages in hand.
import { BUILD, buildTasks, NESTED } from './lib/build.mjs';
import { main } from './lib/run.mjs';
import { runTasks } from './lib/tasks.mjs';

await main(async () => {
  if (process.env[NESTED]) return;
  const names = process.argv.slice(2).filter((word) => word !== '--prepare');
  const tasks = buildTasks({ hasPackages: process.argv.includes('--prepare') });
  if (names.length === 0) await runTasks(tasks, BUILD);
  else await runTasks(tasks, ['toolchain', ...names], { alone: true });
});
