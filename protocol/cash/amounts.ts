// Cash is counted in whole cents.
import { z } from 'zod';
import { Refusal } from '../errors.ts';

/** 1, 2, 4 … 32,768 cents. */
export const DENOMINATIONS: readonly number[] = Array.from(
  { length: 16 },
  (_, power) => 2 ** power,
);

/** The most in one bill or one withdrawal. */
export const MAX_AMOUNT = 1_000_000;
/** The most in one transfer into or out of the bank. */
export const MAX_TRANSFER = 10_000_000_000;
/** The most coins in one payment or one reclaim. */
export const MAX_COINS = 64;

export const Cents = z.int().min(0);

export function totalOf(coins: readonly { value: number }[]): number {
  return coins.reduce((total, { value }) => total + value, 0);
}

/** Such as `12.50 EUR`, or `12.50` without a currency. */
export function formatCents(cents: number, currency = ''): string {
  const digits = String(Math.abs(cents)).padStart(3, '0');
  return `${cents < 0 ? '-' : ''}${digits.slice(0, -2)}.${digits.slice(-2)} ${currency}`.trimEnd();
}

export function checkAmount(cents: number, max: number = MAX_AMOUNT): number {
  if (Number.isInteger(cents) && cents >= 1 && cents <= max) return cents;
  throw new Refusal('bad_request', `an amount is from 0.01 to ${formatCents(max)}`);
}

/** Reads `12`, `12.5` or `12,50`. `1,250` could mean two things, so it is refused. */
export function parseAmount(text: string, max: number = MAX_AMOUNT): number {
  const [, whole, fraction = ''] = /^(?=.*\d)(\d*)(?:[.,](\d{0,2}))?$/.exec(text.trim()) ?? [];
  if (whole === undefined) {
    throw new Refusal('bad_request', 'write an amount such as 12.50, with at most two decimals');
  }
  return checkAmount(Number(whole + fraction.padEnd(2, '0')), max);
}
