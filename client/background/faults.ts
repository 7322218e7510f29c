import { asRefusal, type Refusal } from '../../protocol/errors.ts';
import type { Fault } from '../api/activity.ts';
import { NewerStore } from '../store/vault.ts';

/** After these, the same bytes may still succeed. */
const PASSING = new Set([
  'bad_reply',
  'busy',
  'internal',
  'not_ready',
  'out_of_memory',
  'rate_limited',
  'too_early',
  'too_slow',
  'unreachable',
]);

/** Anything but a refusal, such as a failing store, is thrown on. */
export function refusalOf(error: unknown): Refusal {
  const refusal = asRefusal(error);
  if (!refusal || refusal instanceof NewerStore) throw error;
  return refusal;
}

export function mayPass({ code }: Refusal): boolean {
  return PASSING.has(code);
}

export function faultOf({ code, message }: Refusal, at: number): Fault {
  return { at, code, message };
}
