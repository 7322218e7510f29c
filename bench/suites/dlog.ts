// Decoding: kangaroo steps on uniform logs, and the box search on realistic batches.
import { runNative } from '../native.ts';

export async function run({ ads }: { ads?: number }): Promise<Record<string, unknown>> {
  return runNative('ads', 'dlog', ads ? ['--ads', String(ads)] : []);
}
