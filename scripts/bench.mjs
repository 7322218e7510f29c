// `npm run bench -- [NAME] [options]`: sets up and builds, then hands over to bench/main.ts.
import { spawnSync } from 'node:child_process';
import { BUILD, buildTasks } from './lib/build.mjs';
import { main, root } from './lib/run.mjs';
import { runTasks } from './lib/tasks.mjs';

await main(async () => {
  await runTasks(buildTasks(), BUILD);
  const args = ['--import', 'tsx', 'bench/main.ts', ...process.argv.slice(2)];
  process.exitCode = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status ?? 1;
});
