import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { distPath } from '../../demo/processes.ts';

/** Runs the built `blindtab` to its end. */
export async function blindtab(args, { env = {}, cwd = undefined } = {}) {
  const child = spawn(process.execPath, [distPath('server/cli/main.js'), ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { status, stdout, stderr };
}
