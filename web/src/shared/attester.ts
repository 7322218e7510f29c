// For pages that attest as the car that the /attest/ page of the same origin has saved.
import { type Attester, attesterOf } from '../../../apps/attest/answer.ts';
import type { Clock } from '../../../protocol/time.ts';
import { browserShelf } from './shelf.ts';

/** The core is fetched only when an operator asks for an attestation. */
export function pageAttester(now: Clock = Date.now): Attester {
  return async (...asked) => {
    const core = await import('#core/wasm-attest.js');
    await core.default();
    return attesterOf({ core, shelf: browserShelf, now })(...asked);
  };
}
