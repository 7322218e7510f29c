import { expect } from 'vitest';

/** Matches a refusal by its code, and by some words of its message. */
export function refused(code, words = '') {
  return expect.objectContaining({ code, message: expect.stringContaining(words) });
}
