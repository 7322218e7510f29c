// One bar a day. A day whose totals are still encrypted is hatched, never drawn as zero.
import type { VNode } from 'preact';
import type { Figures, ReportRow } from '../../../../protocol/console/reports.ts';
import { CENT } from '../../../../protocol/money.ts';
import { count } from '../../shared/figures.ts';
import { day, percent, useConsole } from '../session.ts';
import { DAY_STATES, LABELS, type Metric } from './figures.tsx';

const MAX_LABELS = 6;

function pointOf(figures: Figures | null, metric: Metric): { value: number; error: number } | null {
  if (!figures) return null;
  if (metric === 'spend' || metric === 'ctr') return { value: figures[metric] ?? 0, error: 0 };
  return { value: figures.counts[metric], error: figures.error[metric] };
}

/** A round top for the scale, whose half is a whole number of `unit`s. */
function topOf(most: number, unit: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / unit / 2)));
  const steps = power === 1 ? [1, 2, 3, 4, 5, 10] : [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10];
  return 2 * unit * power * (steps.find((step) => 2 * unit * power * step >= most) ?? 10);
}

/** `rows` are days, newest first. */
export function Chart({ rows, metric }: { rows: ReportRow[]; metric: Metric }): VNode {
  const { money } = useConsole();
  const [write, unit] =
    metric === 'spend' ? [money, CENT] : metric === 'ctr' ? [percent, 1e-4] : [count, 1];
  const bars = rows
    .flatMap(({ state, ...row }) =>
      state ? [{ ...row, state, point: pointOf(row.figures, metric) }] : [],
    )
    .reverse();
  const top = topOf(
    Math.max(0, ...bars.map(({ point }) => (point ? point.value + point.error : 0))),
    unit,
  );
  const height = (value: number): string => `${(100 * Math.max(0, value)) / top}%`;
  const stride = Math.ceil(bars.length / MAX_LABELS);

  return (
    <div
      class="chart"
      role="img"
      aria-label={`${LABELS[metric]} by day. The table by day has the figures.`}
    >
      <div class="scale">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{write(value)}</span>
        ))}
      </div>
      <div class="bars">
        {bars.map(({ key, state, point, folded }, at) => (
          <div key={key}>
            {point ? (
              <div
                class={state === 'final' ? 'bar' : 'bar partial'}
                style={{ height: height(point.value) }}
              />
            ) : (
              <div class="bar sealed" style={{ height: '' }} />
            )}
            {point?.error ? (
              <div
                class="whisker"
                style={{
                  bottom: height(point.value - point.error),
                  height: height(Math.min(2 * point.error, point.value + point.error)),
                }}
              />
            ) : null}
            <div class={at > bars.length * 0.8 ? 'tip late' : 'tip'}>
              {day(key, false)} · {DAY_STATES[state][0]}
              {point && (
                <strong>
                  {' '}
                  · {write(point.value)}
                  {point.error ? ` ±${count(point.error)}` : ''}
                </strong>
              )}
              {folded && ' · too few views to show'}
            </div>
          </div>
        ))}
      </div>
      {bars.some(({ point }) => !point) && (
        <span class="legend">Hatched days have no totals of their own yet</span>
      )}
      <div class="dates">
        {bars.map(({ key }, at) => (
          <span key={key}>{(bars.length - 1 - at) % stride === 0 && day(key, false)}</span>
        ))}
      </div>
    </div>
  );
}
