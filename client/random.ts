import type { Random } from './api/platform.ts';

export function between(random: Random, low: number, high: number): number {
  return Math.floor(low + random() * (high - low));
}

/** Names something on this device alone. */
export function randomId(random: Random): string {
  return between(random, 0, 2 ** 52).toString(36);
}

/** One item, with a chance in proportion to its weight. Undefined if there is none. */
export function pick<T>(
  random: Random,
  items: readonly T[],
  weightOf: (item: T) => number = () => 1,
): T | undefined {
  let left = random() * items.reduce((sum, item) => sum + weightOf(item), 0);
  for (const item of items) {
    left -= weightOf(item);
    if (left < 0) return item;
  }
  return items.at(-1);
}

/** 32-bit FNV-1a. It spreads texts; it hides nothing. */
export function digest(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
