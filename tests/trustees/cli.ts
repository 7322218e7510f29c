import { execFile } from 'node:child_process';
import { expect } from 'vitest';
import { distPath } from '../../demo/processes.ts';

/** Runs the built trustee program to its end. */
export function trusteeCli(args, env = {}) {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...env } };
    execFile(
      process.execPath,
      [distPath('trustee/main.js'), ...args],
      options,
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** What a command that refuses its input with this code returns. */
export function refusedWith(code) {
  return { status: 1, stderr: expect.stringContaining(`[${code}]`) };
}
