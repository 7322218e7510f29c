// Revenue by month, and how far behind each gantry is.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type GantryReport, type MonthReport, Overview } from '../../../protocol/toll/operator.ts';
import { TOLL_ROUTES } from '../../../protocol/toll/routes.ts';
import { monthOf } from '../../../protocol/toll/terms.ts';
import { Badge, Button, Dialog, Notice, type Tone } from '../shared/controls.tsx';
import { count } from '../shared/figures.ts';
import { Empty, Heading, Panel, Table } from '../shared/layout.tsx';
import { money, monthWords, timeWords } from '../shared/toll/words.ts';
import { operator } from './api.ts';

export interface ViewProps {
  overview: Overview;
  onChange(): void;
}

function monthState({ month, state, waitingFor }: MonthReport, now: number): [Tone, string] {
  if (state === 'settled') return ['plain', 'Settled'];
  if (state === 'refunding') return ['good', 'Refunds open'];
  if (month >= monthOf(now)) return ['info', month === monthOf(now) ? 'Running' : 'On sale'];
  return ['warn', waitingFor.length > 0 ? 'Waiting for gantries' : 'Ended'];
}

function lagOf({ through, retired }: GantryReport, now: number): [Tone, string] {
  const minutes = Math.floor((now - through) / 60);
  if (retired) return ['plain', 'Retired'];
  if (minutes < 5) return ['good', 'Up to date'];
  if (minutes < 120) return ['warn', `${minutes} minutes behind`];
  if (minutes < 48 * 60) return ['warn', `${Math.floor(minutes / 60)} hours behind`];
  return ['bad', `${Math.floor(minutes / 1440)} days behind`];
}

function Status({ of: [tone, words] }: { of: [Tone, string] }): VNode {
  return <Badge tone={tone}>{words}</Badge>;
}

export function Summary({ overview, onChange }: ViewProps): VNode {
  const { currency, time, months, gantries, keysThrough } = overview;
  const [closing, setClosing] = useState<MonthReport>();
  const closed = months.find(({ state }) => state !== 'open');
  const tiles = [
    closed
      ? [`Tolls, ${monthWords(closed.month)}`, money(closed.revenue, currency)]
      : ['Tolls, last closed month', '–'],
    ['Accounts', count(overview.accounts)],
    [
      'Tokens heard this month',
      count(months.find(({ month }) => month === monthOf(time))?.heard ?? 0),
    ],
    ['Cases to decide', count((overview.cases.review ?? 0) + (overview.cases.disputed ?? 0))],
  ];
  const close = ({ month, waitingFor }: MonthReport): Promise<void> =>
    operator()
      .post(TOLL_ROUTES.closeMonth, { month, writeOff: waitingFor }, Overview)
      .then(onChange);

  return (
    <>
      <Heading
        title="Overview"
        lead={`The ${overview.scheme} scheme, with ${overview.suite} tokens.`}
      />
      <Notice tone="warn">
        {(keysThrough ?? 0) <= monthOf(time) &&
          'Next month has no keys. Run “blindtab toll rotate”.'}
      </Notice>
      <div class="tiles">
        {tiles.map(([label, value]) => (
          <div key={label} class="panel">
            <small>{label}</small>
            <strong>{value}</strong>
          </div>
        ))}
      </div>
      <Panel title="Months">
        <Table
          head={[
            'Month',
            'State',
            '>Issued',
            '>Refunded',
            '>Heard',
            '>Lost',
            '>Tolls',
            '>Fines',
            '_Close',
          ]}
        >
          {months.map((report) => (
            <tr key={report.month}>
              <td class="whole">
                {monthWords(report.month)}
                {report.writtenOff.length > 0 && (
                  <small>without {report.writtenOff.join(', ')}</small>
                )}
              </td>
              <td>
                <Status of={monthState(report, time)} />
              </td>
              {(['issued', 'refunded', 'heard', 'lost'] as const).map((column) => (
                <td key={column} class="number">
                  {count(report[column])}
                </td>
              ))}
              <td class={report.state === 'open' ? 'number muted' : 'number'}>
                {money(report.revenue, currency)}
              </td>
              <td class="number">{money(report.fines, currency)}</td>
              <td class="number">
                {report.state === 'open' && report.month < monthOf(time) && (
                  <Button kind="small" onClick={() => setClosing(report)}>
                    Close the month
                  </Button>
                )}
              </td>
            </tr>
          ))}
        </Table>
        <footer>
          <small>
            Tolls count every token that has not been refunded, so they fall as drivers claim.
            “Lost” counts cheats found after their photo was erased.
          </small>
        </footer>
      </Panel>
      <Panel title="Gantries">
        {gantries.length === 0 ? (
          <Empty icon="signal" title="No gantries">
            Add one with <code>blindtab toll gantry add</code>.
          </Empty>
        ) : (
          <Table head={['Name', 'Lag', 'Class', 'Uploaded to', '>Batches']}>
            {gantries.map((gantry) => (
              <tr key={gantry.name}>
                <td class="whole">
                  {gantry.name}
                  <small>{`${gantry.lat.toFixed(4)}, ${gantry.lon.toFixed(4)}`}</small>
                </td>
                <td>
                  <Status of={lagOf(gantry, time)} />
                </td>
                <td>{gantry.priceClass}</td>
                <td class="whole">{timeWords(gantry.through)}</td>
                <td class="number">{count(gantry.batches)}</td>
              </tr>
            ))}
          </Table>
        )}
      </Panel>
      {closing && (
        <Dialog
          title={`Close ${monthWords(closing.month)}`}
          confirm={closing.waitingFor.length > 0 ? 'Write off and close' : 'Close'}
          onConfirm={() => close(closing)}
          onClose={() => setClosing(undefined)}
        >
          <p>Drivers can then hand back their unused tokens. This cannot be undone.</p>
          <Notice tone="warn">
            {closing.waitingFor.length > 0 &&
              `Still to upload: ${closing.waitingFor.join(', ')}. Tokens that only they heard can then be refunded unnoticed.`}
          </Notice>
        </Dialog>
      )}
    </>
  );
}
