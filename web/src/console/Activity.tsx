// The audit log.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Notice, Pager } from '../shared/controls.tsx';
import { Empty, Heading, Panel, Table } from '../shared/layout.tsx';
import { useCall } from './api.ts';
import { moment, useConsole } from './session.ts';

const PAGE = 50;

export function Activity(): VNode {
  const { isOperator } = useConsole();
  const [offset, setOffset] = useState(0);
  // One more than a page tells whether there is a next.
  const { data, error } = useCall('listAudit', { offset, limit: PAGE + 1 });
  return (
    <>
      <Heading title="Activity" lead="Every change to campaigns, accounts and invoices." />
      <Notice tone="bad">{error}</Notice>
      {data && (
        <Panel>
          {data.length === 0 ? (
            <Empty icon="clock" title="Nothing has changed yet" />
          ) : (
            <Table head={['When', 'Who', 'What', ...(isOperator ? ['Advertiser'] : [])]}>
              {data.slice(0, PAGE).map(({ at, actor, action, detail, advertiser }) => (
                <tr key={`${at} ${advertiser} ${action} ${detail}`}>
                  <td class="whole muted">{moment(at)}</td>
                  <td>{actor}</td>
                  <td class="wrap">
                    <strong>{action.charAt(0).toUpperCase() + action.slice(1)}</strong>
                    <small>{detail}</small>
                  </td>
                  {isOperator && <td>{advertiser}</td>}
                </tr>
              ))}
            </Table>
          )}
          <Pager offset={offset} limit={PAGE} total={offset + data.length} onChange={setOffset} />
        </Panel>
      )}
    </>
  );
}
