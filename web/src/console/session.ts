// Who is signed in, and how this network's figures are written.
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Session } from '../../../protocol/console/accounts.ts';
import { UNIT } from '../../../protocol/money.ts';
import { formatMoney } from '../shared/figures.ts';

export interface Console extends Session {
  isOperator: boolean;
  /** How often live figures are read again. */
  refreshMs: number;
  money(micros: number): string;
  /** Reads again what the side bar shows. */
  refresh(): void;
}

export const ConsoleContext = createContext<Console | null>(null);

export function useConsole(): Console {
  const value = useContext(ConsoleContext);
  if (!value) throw new Error('a screen was drawn before sign-in');
  return value;
}

export function moneyIn(currency: string): (micros: number) => string {
  return (micros) => formatMoney(micros / UNIT, currency);
}

export function percent(share: number | null): string {
  return share === null ? '–' : `${(100 * share).toFixed(2)}%`;
}

/** Every day and time here is UTC, as ballots are. */
export function day(date: string, year = true): string {
  const parts = { day: 'numeric', month: 'short', year: year ? 'numeric' : undefined } as const;
  return new Date(date).toLocaleDateString('en-GB', { ...parts, timeZone: 'UTC' });
}

export function days(from: string, to: string): string {
  return from === to ? day(to) : `${day(from, from.slice(0, 4) !== to.slice(0, 4))} – ${day(to)}`;
}

export function moment(time: number): string {
  const iso = new Date(time).toISOString();
  return `${day(iso)}, ${iso.slice(11, 16)} UTC`;
}
