// The words for counters and days, and a number that shows how it just moved.
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { DayState } from '../../../../protocol/console/reports.ts';
import type { Counters } from '../../../../protocol/manifest.ts';
import type { Tone } from '../../shared/controls.tsx';
import { count } from '../../shared/figures.ts';

export type Counter = keyof Counters;
export type Metric = Counter | 'spend' | 'ctr';

export const LABELS: Record<Metric, string> = {
  views: 'Views',
  clicks: 'Clicks',
  conversions: 'Conversions',
  firstViews: 'First views',
  firstClicks: 'First clicks',
  firstConversions: 'First conv.',
  byInterest: 'By interest',
  bySearch: 'By search',
  ctr: 'Click rate',
  spend: 'Spend',
};

export const DAY_STATES: Record<DayState, [string, Tone]> = {
  open: ['Open', 'info'],
  awaiting_trustees: ['Awaiting trustees', 'warn'],
  merged: ['Merged', 'plain'],
  final: ['Final', 'good'],
  unopened: ['Unopened', 'bad'],
};

/** Give it a new key when its subject changes, or that shows as a step too. */
export function LiveCount({ value }: { value: number }): VNode {
  const last = useRef({ value, step: 0 });
  if (value !== last.current.value) last.current = { value, step: value - last.current.value };
  const { step } = last.current;
  return (
    <span class="live">
      <span class="value">{count(value)}</span>
      {step > 0 && (
        <span key={value} class="step" aria-hidden="true">
          +{count(step)}
        </span>
      )}
    </span>
  );
}
