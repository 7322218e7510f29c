// Builds and runs one binary of a crate in wasm-core/bench.
import { execFileSync } from 'node:child_process';
import { findRust, workspace } from '../scripts/lib/rust.mjs';

/** The one JSON object that the binary prints. Cargo's progress goes to standard error. */
export function runNative<Result = Record<string, unknown>>(
  crate: string,
  name: string,
  args: string[] = [],
): Result {
  findRust();
  const target = ['--package', `blindtab-bench-${crate}`, '--bin', name];
  const output = execFileSync('cargo', ['run', '--locked', '--release', ...target, '--', ...args], {
    cwd: workspace,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return JSON.parse(output) as Result;
}
