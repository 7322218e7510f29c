// Ballots in the `full` layout, beside dalek's decompression, Prio and Adnostic.
import { timeDevice } from '../ballot/device.ts';
import { runNative } from '../native.ts';

type Native = Record<
  | 'ballot_bytes'
  | 'prio_bytes'
  | 'verify_ms'
  | 'decompress_ms'
  | 'prio_verify_ms'
  | 'prio_smallest_verify_ms'
  | 'adnostic_verify_ms'
  | 'one_thread_wall_ms'
  | 'two_threads_wall_ms',
  number
>;

const DOLLARS_PER_CORE_HOUR = 0.04;

/** A device sends one ballot a day, however many ads it showed. */
function dollarsPerThousand(ballotMs: number, impressionsPerDay: number): number {
  return ((ballotMs / 3_600_000) * DOLLARS_PER_CORE_HOUR * 1000) / impressionsPerDay;
}

export async function run({ ads = 4096 }: { ads?: number }): Promise<Record<string, unknown>> {
  const native = runNative<Native>('ads', 'ballot', ['--ads', String(ads)]);
  const device = await timeDevice(ads, ads <= 8192 ? 5 : 1);
  return {
    verify_vs_decompress: native.verify_ms / native.decompress_ms,
    verify_vs_prio: native.verify_ms / native.prio_verify_ms,
    verify_vs_smallest_prio: native.verify_ms / native.prio_smallest_verify_ms,
    verify_vs_adnostic: native.verify_ms / native.adnostic_verify_ms,
    bytes_vs_prio: native.ballot_bytes / native.prio_bytes,
    two_thread_speedup: native.one_thread_wall_ms / native.two_threads_wall_ms,
    wasm_finish_vs_pad: device.wasm_finish_ms / device.wasm_pad_ms,
    dollars_per_thousand_at_20: dollarsPerThousand(native.verify_ms, 20),
    dollars_per_thousand_at_5: dollarsPerThousand(native.verify_ms, 5),
    ...native,
    ...device,
  };
}
