// The arithmetic of a campaign's balance.
//
// Totals are summed exactly, signs and all, and only the running sum is rounded and capped. Each
// charge is the step from one rounded sum to the next, so charges add up to the cent in any view.
import { CENT, MAX_TOTAL, type Price } from '../../protocol/money.ts';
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
function deliveredMicros({ delivered }: Balance): bigint {
  const cent = BigInt(CENT) * NANOS_IN_A_MICRO;
  return delivered <= 0n ? 0n : ((delivered + cent / 2n) / cent) * BigInt(CENT);
}

/** A hundred clicks at the highest price are worth more than a number holds exactly. */
function clamped(micros: bigint): number {
  return Math.max(0, Math.min(Number(micros), MAX_TOTAL));
}

/** Delivery that counts against the budget. */
export function owedMicros(balance: Balance): number {
  return clamped(deliveredMicros(balance) - balance.forgiven);
}

/** Delivery that was not billed. */
export function freeMicros(balance: Balance): number {
  return clamped(deliveredMicros(balance) - BigInt(balance.billed));
}

export interface Limits {
  budget: number | null;
  /** The highest budget on the days of these totals. Lowering it later does not make them free. */
  servedUnder?: number;
  /** The sum of its daily budgets so far. */
  allowance: number;
}

/** The balance after totals of this worth. Noise never takes back what has been invoiced. */
export function withDelivery(before: Balance, nanos: bigint, limits: Limits, day: number): Balance {
  const balance = { ...before, delivered: before.delivered + nanos };
  const budget = Math.max(limits.budget ?? Infinity, limits.servedUnder ?? 0);
  const cap = Math.max(before.billed, Math.min(budget, limits.allowance));
  const billed = Math.max(balance.invoiced, Math.min(owedMicros(balance), cap));
  return markSpent({ ...balance, billed }, limits.budget, day);
}

/** The balance under a new budget. What was free under the old one stays free. */
export function withBudget(balance: Balance, budget: number | null, day: number): Balance {
  return markSpent(balance.spent_day === null ? balance : forgive(balance), budget, day);
}

/** The balance once its charges are on an invoice. What that calls free stays free. */
export function withInvoice(balance: Balance): Balance {
  return { ...forgive(balance), invoiced: balance.billed };
}

function forgive(balance: Balance): Balance {
  const free = deliveredMicros(balance) - BigInt(balance.billed);
  return free > balance.forgiven ? { ...balance, forgiven: free } : balance;
}

function markSpent(balance: Balance, budget: number | null, day: number): Balance {
  const spent = budget !== null && balance.billed >= budget;
  return { ...balance, spent_day: spent ? (balance.spent_day ?? day) : null };
}
