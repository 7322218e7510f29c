// What a cheat risks and gains, by formula, and how far a simulation can be trusted.
import type { Scheme } from '../../../protocol/toll/terms.ts';

/** `silent` sends nothing. `reuse` sends one token in every slot, and `twice` each in two. */
export const CHEATS = ['none', 'silent', 'reuse', 'twice'] as const;
export type Cheat = (typeof CHEATS)[number];

export interface Trip {
  scheme: Scheme;
  cheat: Cheat;
  slots: number;
  /** The chance that a gantry sees the car in any one slot. */
  coverage: number;
}

/** The standard normal's quantile for a two-sided 99%. */
const Z = 2.575829;

export function tokensSaved({ cheat, slots }: Trip): number {
  return { none: 0, silent: slots, reuse: slots - 1, twice: Math.floor(slots / 2) }[cheat];
}

export function chanceCaught(trip: Trip): number {
  const { scheme, cheat, slots, coverage } = trip;
  const [saved, missed] = [tokensSaved(trip), 1 - coverage];
  if (saved === 0) return 0;
  // One sighting in an unpaid slot is enough. Otherwise a token must be heard twice.
  if (cheat === 'silent' || scheme === 'timed') return 1 - missed ** saved;
  if (cheat === 'twice') return 1 - (1 - coverage ** 2) ** saved;
  return 1 - missed ** slots - slots * coverage * missed ** (slots - 1);
}

/** In token prices: the one fine at which the cheat gains nothing on average. Null if none does. */
export function breakEvenFine(trip: Trip): number | null {
  const [saved, chance] = [tokensSaved(trip), chanceCaught(trip)];
  if (saved === 0) return 0;
  return chance > 0 ? saved / chance : null;
}

/** Wilson's 99% interval for the rate behind `caught` of `runs`. */
export function interval(caught: number, runs: number): [low: number, high: number] {
  const centre = caught + Z ** 2 / 2;
  const spread = Z * Math.sqrt((caught * (runs - caught)) / runs + Z ** 2 / 4);
  const bound = (sign: number): number => (centre + sign * spread) / (runs + Z ** 2);
  return [caught === 0 ? 0 : bound(-1), caught === runs ? 1 : bound(1)];
}
