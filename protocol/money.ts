// Money is a whole number of millionths of the network's currency. Spend and budgets are whole cents.
import { z } from 'zod';

export const UNIT = 1_000_000;
export const CENT = 10_000;
/** The largest budget or price. */
export const MAX_AMOUNT = 100_000_000 * UNIT;
/** Where a campaign's running sums stop, so that they stay exact: 2^53 is nine times this. */
export const MAX_TOTAL = 10 * MAX_AMOUNT;

export const Micros = z.int().describe('Millionths of the currency');
export const Currency = z.string().regex(/^[A-Z]{3}$/, 'needs an ISO 4217 code such as "EUR"');

/** Per thousand views, or per click. */
export const Price = z.object({ basis: z.enum(['cpm', 'cpc']), micros: Micros });
export type Price = z.infer<typeof Price>;

/** Such as `1234.50` or `0.125`: exact, with at least two decimals. */
export function decimalOf(micros: number): string {
  const digits = String(Math.abs(micros)).padStart(7, '0');
  const fraction = digits.slice(-6).replace(/0{1,4}$/, '');
  return `${micros < 0 ? '-' : ''}${digits.slice(0, -6)}.${fraction}`;
}
