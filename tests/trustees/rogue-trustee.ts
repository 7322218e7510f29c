// The dishonest trustee of several tests.
import { expect } from 'vitest';

export const ROGUE = 'Trustee 2';

/** Swaps the first two points after the version byte: each is valid, and their sum is the same. */
export function swapPoints(bytes) {
  const swapped = Buffer.from(bytes);
  swapped.set(bytes.subarray(33, 65), 1);
  swapped.set(bytes.subarray(1, 33), 33);
  return swapped;
}

export function blamed(code) {
  return {
    from: ROGUE,
    problem: { code, detail: expect.stringContaining(`${ROGUE} answered wrongly`) },
  };
}
