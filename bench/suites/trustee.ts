// A trustee's work for an epoch and for a full batch.
import { runNative } from '../native.ts';

export async function run({ ads }: { ads?: number }): Promise<Record<string, unknown>> {
  return runNative('ads', 'trustee', ads ? ['--ads', String(ads)] : []);
}
