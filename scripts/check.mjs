// `npm test [-- STAGE...]`: runs the named stages, or all, beside the set-up that they need.
import { buildTasks } from './lib/build.mjs';
import { checkTasks, QUICK_COMPILE, STAGES } from './lib/checks.mjs';
import { main } from './lib/run.mjs';
import { runTasks } from './lib/tasks.mjs';

await main(() => {
  const asked = process.argv.slice(2);
  const tasks = [...buildTasks({ installEnv: QUICK_COMPILE }), ...checkTasks];
  return runTasks(tasks, asked.length > 0 ? asked : STAGES, { summary: true });
});
