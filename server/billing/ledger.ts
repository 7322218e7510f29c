// The arithmetic of a campaign's balance.
//
// Totals are summed exactly, signs and all, and only the running sum is rounded and capped. Each
// charge is the step from one rounded sum to the next, so charges add up to the cent in any view.
import { CENT, type Price } from '../../protocol/money.ts';
import type { Balance } from '../store/balances.ts';

const NANOS_IN_A_MICRO = 1000n;

/** What counts are worth at a price, in billionths. */
export function worth({ basis, micros }: Price, counts: { views: number; clicks: number }): bigint {
  return basis === 'cpm'
    ? BigInt(counts.views) * BigInt(micros)
    : BigInt(counts.clicks) * BigInt(micros) * NANOS_IN_A_MICRO;
}

/** Whether `a` is the lower of two prices for these counts. */
export function isCheaper(a: Price, b: Price, counts: { views: number; clicks: number }): boolean {
  return a.basis === b.basis ? a.micros < b.micros : worth(a, counts) < worth(b, counts);
}

/** All delivery in micros, rounded half up to whole cents. */
export function deliveredMicros({ delivered }: Balance): number {
  const cent = BigInt(CENT) * NANOS_IN_A_MICRO;
  return delivered <= 0n ? 0 : Number((delivered + cent / 2n) / cent) * CENT;
}

/** Delivery that counts against the budget. */
export function owedMicros(balance: Balance): number {
  return deliveredMicros(balance) - balance.forgiven;
}

/** Delivery that was not billed. */
export function freeMicros(balance: Balance): number {
  return Math.max(0, deliveredMicros(balance) - balance.billed);
}

export interface Limits {
  budget: number | null;
  /** The sum of its daily budgets so far. */
  allowance: number;
}

/** The balance after totals of this worth. Noise never takes back what has been invoiced. */
export function withDelivery(before: Balance, nanos: bigint, limits: Limits, day: number): Balance {
  const balance = { ...before, delivered: before.delivered + nanos };
  const cap = Math.min(limits.budget ?? Infinity, Math.max(limits.allowance, before.billed));
  const billed = Math.max(balance.invoiced, Math.min(owedMicros(balance), cap));
  return markSpent({ ...balance, billed }, limits.budget, day);
}

/** The balance under a new budget. What was free under the old one stays free. */
export function withBudget(balance: Balance, budget: number | null, day: number): Balance {
  const excess = balance.spent_day === null ? 0 : owedMicros(balance) - balance.billed;
  return markSpent({ ...balance, forgiven: balance.forgiven + Math.max(0, excess) }, budget, day);
}

function markSpent(balance: Balance, budget: number | null, day: number): Balance {
  const spent = budget !== null && balance.billed >= budget;
  return { ...balance, spent_day: spent ? (balance.spent_day ?? day) : null };
}
