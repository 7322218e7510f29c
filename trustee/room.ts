// Bounds what an operator's plans can make a trustee hold, so that its backup stays readable.
import * as core from '#core/node.js';
import { Refusal } from '../protocol/errors.ts';
import { peekDocument } from '../protocol/signed.ts';
import { PLAN } from '../protocol/trustee-charter.ts';
import type { EpochSummary } from './store.ts';

/** In base64 this is 214 of the 256 MiB that a passphrase can seal. The rest is for the log. */
const ALL = { what: 'plans', plans: 128, mebibytes: 160 };
/** Enough for a month of daily epochs, planned again after a change of settings. */
const UNSIGNED = { what: 'unsigned plans', plans: 64, mebibytes: 96 };

/** Its own share and, once it signs, the combined keys. */
function bytesOf(signedPlan: string): number {
  const { rules } = peekDocument(PLAN, JSON.parse(signedPlan));
  return 2 * (core.ballotShape(rules).keyBytes + Buffer.byteLength(signedPlan));
}

/** Refuses one more plan if it would pass a limit. */
export function checkRoom(held: EpochSummary[], signedPlan: string): void {
  const unsigned = held.filter(({ manifest }) => manifest === null);
  for (const [epochs, { what, plans, mebibytes }] of [
    [unsigned, UNSIGNED],
    [held, ALL],
  ] as const) {
    const bytes = epochs.reduce(
      (sum, epoch) => sum + bytesOf(epoch.signedPlan),
      bytesOf(signedPlan),
    );
    if (epochs.length < plans && bytes <= mebibytes * 2 ** 20) continue;
    const detail = `it holds keys for at most ${plans} ${what}, of ${mebibytes} MiB in all`;
    throw new Refusal('against_policy', detail);
  }
}
