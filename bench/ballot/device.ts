// A device's ballot in the WASM build that the extension ships.
import { readFileSync } from 'node:fs';
import * as wasm from '#core/wasm.js';
import { sampleDay } from './sample.ts';

export interface DeviceFigures {
  wasm_pad_ms: number;
  wasm_finish_ms: number;
  /** The longest slice's best time: what a browser is asked to do without a pause. */
  wasm_longest_slice_ms: number;
  /** The module's memory, which never shrinks, and the keys, slices, pad and ballot outside it. */
  wasm_memory_mb: number;
}

/** Milliseconds on the processor, which other programs barely change. */
function timed<T>(work: () => T): [T, number] {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  return [result, (user + system) / 1000];
}

export async function timeDevice(ads: number, rounds: number): Promise<DeviceFigures> {
  const module = readFileSync(new URL('../../dist/core/wasm_bg.wasm', import.meta.url));
  const { memory } = wasm.initSync({ module });
  const { rules, keys, header, entries, assertAccepted } = await sampleDay(ads);

  const sliceMs = new Array<number>(wasm.ballotShape(rules).padSlices).fill(Infinity);
  const best = { pad: Infinity, finish: Infinity, bytes: 0 };
  for (let round = 0; round < rounds; round++) {
    const secret = wasm.newPadSecret();
    const [slices, padMs] = timed(() =>
      sliceMs.map((before, index) => {
        const [slice, ms] = timed(() => wasm.padSlice(rules, keys, secret, index));
        sliceMs[index] = Math.min(before, ms);
        return slice;
      }),
    );
    const pad = Buffer.concat(slices);
    const [ballot, ms] = timed(() => wasm.sealBallot(rules, keys, secret, pad, header, entries));
    await assertAccepted(ballot);
    best.pad = Math.min(best.pad, padMs);
    best.finish = Math.min(best.finish, ms);
    best.bytes = keys.length + 2 * pad.length + ballot.length;
  }
  return {
    wasm_pad_ms: best.pad,
    wasm_finish_ms: best.finish,
    wasm_longest_slice_ms: Math.max(...sliceMs),
    wasm_memory_mb: (memory.buffer.byteLength + best.bytes) / 1e6,
  };
}
