// PIR: the server natively beside Spiral, and the device in WASM.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pirPlan } from '#core/node.js';
import * as wasm from '#core/wasm.js';
import { MAX_CREATIVE_BYTES } from '../../protocol/creative.ts';
import { findRust, workspace } from '../../scripts/lib/rust.mjs';
import { runNative } from '../native.ts';

const ROUNDS = 10;

export async function run({ ads = 4096 }: { ads?: number }): Promise<Record<string, unknown>> {
  const server = runNative('ads', 'pir', ['--ads', String(ads), '--spiral', buildSpiral()]);
  wasm.initSync({ module: readFileSync(new URL('../../dist/core/wasm_bg.wasm', import.meta.url)) });
  return { ...server, wasm_day_ms: deviceDay(ads), wasm_day_65536_ads_ms: deviceDay(65_536) };
}

/** For this very processor, in a folder of its own so that the flag rebuilds nothing of ours. */
function buildSpiral(): string {
  const target = join(process.env.CARGO_TARGET_DIR ?? join(workspace, 'target'), 'native');
  findRust();
  execFileSync('cargo', ['build', '--locked', '--release', '--package', 'blindtab-bench-spiral'], {
    cwd: workspace,
    stdio: ['ignore', 2, 2],
    env: { ...process.env, CARGO_TARGET_DIR: target, RUSTFLAGS: '-C target-cpu=native' },
  });
  return join(target, 'release', 'spiral');
}

/** Asking, decoding and hashing every record. The work is the same for any answer's bytes. */
function deviceDay(ads: number): number {
  const params = pirPlan(ads, MAX_CREATIVE_BYTES, 32);
  const { shards, groups, maskBytes, answerBytes } = wasm.pirShape(params);
  const choices = new Int32Array(shards).fill(1);
  const seeds = new Uint8Array(32 * groups);
  const masks = new Uint8Array(groups * maskBytes);
  const answer = new Uint8Array(answerBytes);

  let best = Number.POSITIVE_INFINITY;
  for (let round = 0; round < ROUNDS; round++) {
    const before = process.cpuUsage();
    const { secret } = wasm.pirRequest(params, new Uint8Array(32), choices);
    for (const record of wasm.pirDecode(params, secret, choices, seeds, masks, answer)) {
      if (!record) throw new Error('an answer of zeros must decode');
      wasm.sha256(record);
    }
    const { user, system } = process.cpuUsage(before);
    best = Math.min(best, (user + system) / 1000);
  }
  return best;
}
