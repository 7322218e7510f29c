// Epochs, batches, trustees and refused ballots.

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { NetworkStatus } from '../../../../protocol/console/network.ts';
import { plural } from '../../../../protocol/plural.ts';
import { Badge, Notice, Pager, type Tone } from '../../shared/controls.tsx';
import { count } from '../../shared/figures.ts';
import { Heading, Panel, Table } from '../../shared/layout.tsx';
import { useCall } from '../api.ts';
import { day, days, moment, useConsole } from '../session.ts';

const PAGE = 12;
const BATCH_STATES: Record<NetworkStatus['batches'][number]['state'], [string, Tone]> = {
  open: ['Taking ballots', 'info'],
  closed: ['Awaiting trustees', 'warn'],
  final: ['Final', 'good'],
  unopened: ['Unopened', 'bad'],
};

export function Network(): VNode {
  const { network, refreshMs } = useConsole();
  const { data, error } = useCall('getNetwork', {}, 2 * refreshMs);
  const lead =
    data &&
    `${network.profile === 'exact' ? 'Exact' : 'Noised'} totals, from batches of at least ${plural(data.minBatch, 'ballot')}. Every trustee must take part.`;
  return (
    <>
      <Heading title="Network" lead={lead} />
      <Notice tone="bad">{error}</Notice>
      {data && (
        <>
          <Awaited {...data} />
          <div class="columns">
            <div class="screen">
              <Trustees {...data} />
              <Epochs {...data} />
              <Refused {...data} />
            </div>
            <Batches {...data} />
          </div>
        </>
      )}
    </>
  );
}

function Awaited({ awaited }: NetworkStatus): VNode {
  if (awaited.length === 0) return <Notice tone="good">Nothing is waiting on a trustee.</Notice>;
  const lines = awaited
    .slice(0, 8)
    .map(
      ({ from, what, problem }) =>
        `Waiting for ${from ?? 'the server'}: ${what}${problem ? ` (${problem})` : ''}`,
    );
  if (awaited.length > lines.length) lines.push(`And ${awaited.length - lines.length} more.`);
  return (
    <Notice tone={awaited.some(({ problem }) => problem) ? 'bad' : 'info'}>
      {lines.join('\n')}
    </Notice>
  );
}

function Trustees({ trustees }: NetworkStatus): VNode {
  return (
    <Panel title="Trustees">
      <Table head={['Trustee', 'Last answer', '>Noise audits']}>
        {trustees.map(({ name, key, seen, audits, problems: [problem] }) => (
          <tr key={key}>
            <td class="wrap">
              <strong>{name}</strong>
              <small>
                <code title={key}>{key.slice(0, 16)}…</code>
              </small>
            </td>
            <td>
              {seen === null ? 'Never' : moment(seen)}
              {problem && (
                <small>
                  Last problem, {moment(problem.time)}: {problem.detail}
                </small>
              )}
            </td>
            <td class="number">
              {audits.failed > 0 ? (
                <Badge tone="bad">{audits.failed} failed</Badge>
              ) : (
                `${audits.passed} passed`
              )}
            </td>
          </tr>
        ))}
      </Table>
    </Panel>
  );
}

function Epochs({ epochs }: NetworkStatus): VNode {
  const { today } = useConsole().network;
  return (
    <Panel title="Epochs">
      <Table head={['Days', 'State', '>Slots taken', '>Ballots']}>
        {epochs.map(({ id, from, to, slots, slotsTaken, ballots }) => (
          <tr key={id}>
            <td>
              {days(from, to)}
              <small>
                <code title={id}>{id.slice(0, 16)}…</code>
              </small>
            </td>
            <td>
              {from <= today && today <= to ? (
                <Badge tone="good">In force</Badge>
              ) : (
                <Badge tone="plain">{from > today ? 'Signed' : 'Over'}</Badge>
              )}
            </td>
            <td class="number">
              {count(slotsTaken)} of {count(slots)}
            </td>
            <td class="number">{count(ballots)}</td>
          </tr>
        ))}
      </Table>
    </Panel>
  );
}

function Refused({ refused }: NetworkStatus): VNode {
  return (
    <Panel title="Refused ballots">
      {refused.length === 0 ? (
        <p class="body muted">None in the last 30 days.</p>
      ) : (
        <Table head={['Reason', 'Last on', '>In 30 days']}>
          {refused.map(({ reason, uploads, last }) => (
            <tr key={reason}>
              <td>
                <code>{reason}</code>
              </td>
              <td>{day(last)}</td>
              <td class="number">{count(uploads)}</td>
            </tr>
          ))}
        </Table>
      )}
    </Panel>
  );
}

function Batches({ batches }: NetworkStatus): VNode {
  const [offset, setOffset] = useState(0);
  return (
    <Panel title="Latest batches">
      <Table head={['Days and bucket', 'State', '>Ballots']}>
        {batches
          .slice(offset, offset + PAGE)
          .map(({ id, from, to, bucket, state, reason, ballots }) => (
            <tr key={id}>
              <td>
                {days(from, to)}
                <small>{bucket}</small>
              </td>
              <td>
                <Badge tone={BATCH_STATES[state][1]}>{BATCH_STATES[state][0]}</Badge>
                <small>{reason}</small>
              </td>
              <td class="number">{count(ballots)}</td>
            </tr>
          ))}
      </Table>
      <Pager offset={offset} limit={PAGE} total={batches.length} onChange={setOffset} />
    </Panel>
  );
}
