// How both toll pages write money, months, times and the states of cases.
import { UNIT } from '../../../../protocol/money.ts';
import type { CaseState } from '../../../../protocol/toll/cases.ts';
import { monthStart } from '../../../../protocol/toll/terms.ts';
import type { Tone } from '../controls.tsx';
import { formatMoney } from '../figures.ts';

export function money(micros: number, currency: string): string {
  return formatMoney(micros / UNIT, currency, 6);
}

export function monthWords(month: number): string {
  const style = { month: 'long', year: 'numeric', timeZone: 'UTC' } as const;
  return new Date(1000 * monthStart(month)).toLocaleDateString('en', style);
}

export function timeWords(seconds: number): string {
  return new Date(1000 * seconds).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' });
}

export const CASE_STATES: Record<CaseState, [Tone, string]> = {
  review: ['info', 'To review'],
  fined: ['bad', 'Fined'],
  disputed: ['warn', 'Disputed'],
  upheld: ['bad', 'Upheld'],
  dismissed: ['plain', 'Dismissed'],
};
