import type { VNode } from 'preact';
import type { Figures, Report, ReportRow } from '../../../../protocol/console/reports.ts';
import { Badge } from '../../shared/controls.tsx';
import { count } from '../../shared/figures.ts';
import { Table } from '../../shared/layout.tsx';
import { useAdImage } from '../parts.tsx';
import { day, percent, useConsole } from '../session.ts';
import { DAY_STATES, LABELS, LiveCount } from './figures.tsx';

const SUBJECTS = { day: 'Day', campaign: 'Campaign', ad: 'Ad', bucket: 'Bucket' };

export function ReportTable({
  report,
  onAudit,
}: {
  report: Report;
  onAudit(batches: string[]): void;
}): VNode {
  const { money } = useConsole();
  const { by, counters, rows, total } = report;
  const hasBudgets = rows.some(({ budgetLeft }) => budgetLeft !== undefined);
  const head = [
    SUBJECTS[by],
    ...(by === 'day' ? ['State'] : []),
    ...[...counters, 'ctr' as const, 'spend' as const].map((metric) => `>${LABELS[metric]}`),
    ...(hasBudgets ? ['>Budget left'] : []),
  ];

  const cells = (figures: Figures | null, absent: string): VNode =>
    figures ? (
      <>
        {counters.map((counter) => (
          <td key={counter} class="number" data-counter={counter}>
            <LiveCount value={figures.counts[counter]} />
            {figures.error[counter] > 0 && <small>±{count(figures.error[counter])}</small>}
          </td>
        ))}
        <td class="number">{percent(figures.ctr)}</td>
        <td class="number" data-counter="spend">
          {money(figures.spend)}
        </td>
      </>
    ) : (
      <td class="muted" colSpan={counters.length + 2}>
        {absent}
      </td>
    );
  const foot = total && (
    <tr>
      <td colSpan={by === 'day' ? 2 : 1}>Total</td>
      {cells(total, '')}
      {hasBudgets && <td />}
    </tr>
  );

  return (
    <Table head={head} foot={foot}>
      {rows.map((row) => (
        <tr key={row.key}>
          <td>
            <Subject by={by} row={row} />
          </td>
          {by === 'day' && (
            <td>
              {row.state && (
                <Badge tone={DAY_STATES[row.state][1]}>{DAY_STATES[row.state][0]}</Badge>
              )}
              {report.foldedBelow <= 1 && row.batches?.[0] && (
                <small>
                  <button type="button" class="link" onClick={() => onAudit(row.batches ?? [])}>
                    Audit bundle
                  </button>
                </small>
              )}
            </td>
          )}
          {cells(row.figures, whyAbsent(row, report))}
          {hasBudgets && (
            <td class="number">{row.budgetLeft === undefined ? '–' : money(row.budgetLeft)}</td>
          )}
        </tr>
      ))}
    </Table>
  );
}

function whyAbsent({ folded, state }: ReportRow, { foldedBelow }: Report): string {
  if (folded) return `Under ${foldedBelow} views, so counted in Other`;
  if (state === 'merged') return 'Too few ballots to open alone';
  return state === 'unopened' ? 'These ballots will never be opened' : 'Still encrypted';
}

function Subject({
  by,
  row: { key, label, detail, state, image },
}: {
  by: Report['by'];
  row: ReportRow;
}): VNode {
  const source = useAdImage(key, image);
  return (
    <div class={by === 'day' ? 'whole' : 'subject'}>
      {by === 'ad' && (source ? <img src={source} alt="" /> : <span />)}
      <div>
        {by === 'campaign' ? (
          <a href={`#/campaigns/${key}`}>{label}</a>
        ) : (
          <strong>{state ? day(label) : label}</strong>
        )}
        <small>{detail}</small>
      </div>
    </div>
  );
}
