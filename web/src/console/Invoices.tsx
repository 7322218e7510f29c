import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { REPORT_CAVEAT } from '../../../protocol/console/reports.ts';
import { plural } from '../../../protocol/plural.ts';
import { Badge, Button, Dialog, Notice, Pager } from '../shared/controls.tsx';
import { count } from '../shared/figures.ts';
import { useAction } from '../shared/hooks.ts';
import { Icon } from '../shared/Icon.tsx';
import { Empty, Heading, Panel, Table } from '../shared/layout.tsx';
import { call, download, useCall } from './api.ts';
import { day, days, moneyIn, useConsole } from './session.ts';

const PAGE = 50;

export function Invoices(): VNode {
  const { isOperator } = useConsole();
  const [offset, setOffset] = useState(0);
  const [issuing, setIssuing] = useState<{ id?: string; name: string }>();
  const { data, error, reload } = useCall('listInvoices', { offset, limit: PAGE });
  const close = (): void => {
    setIssuing(undefined);
    reload();
  };
  return (
    <>
      <Heading title="Invoices" lead="Only opened totals are billed, and never above a budget.">
        {isOperator && (
          <Button
            kind="primary"
            disabled={data?.items[0]?.id !== null}
            onClick={() => setIssuing({ name: 'every advertiser' })}
          >
            Issue all
          </Button>
        )}
      </Heading>
      <Notice tone="bad">{error}</Notice>
      {data && (
        <Panel>
          {data.total === 0 ? (
            <Empty icon="receipt" title="Nothing to invoice yet">
              Spend appears here once trustees have opened its totals.
            </Empty>
          ) : (
            <Table head={['Invoice', 'Advertiser', 'Covers', '>Amount', '_Actions']}>
              {data.items.map(({ id, number, issued, advertiser, lines, total, currency }) => (
                <tr key={id ?? advertiser.id}>
                  <td>
                    {issued ? (
                      <>
                        <a href={`#/invoices/${id}`}>
                          <strong>No. {number}</strong>
                        </a>
                        <small>{day(issued)}</small>
                      </>
                    ) : (
                      <Badge tone="plain">Not invoiced yet</Badge>
                    )}
                  </td>
                  <td class="wrap">{advertiser.name}</td>
                  <td class="muted">
                    {plural(lines.length, 'campaign')},{' '}
                    {days(
                      lines.map(({ from }) => from).sort()[0] ?? '',
                      lines
                        .map(({ to }) => to)
                        .sort()
                        .at(-1) ?? '',
                    )}
                  </td>
                  <td class="number">
                    <strong>{moneyIn(currency)(total)}</strong>
                  </td>
                  <td class="number">
                    {isOperator && !id && (
                      <Button kind="small" onClick={() => setIssuing(advertiser)}>
                        Issue
                      </Button>
                    )}
                  </td>
                </tr>
              ))}
            </Table>
          )}
          <Pager offset={offset} limit={PAGE} total={data.total} onChange={setOffset} />
        </Panel>
      )}
      {issuing && (
        <Dialog
          title={`Invoice ${issuing.name}?`}
          confirm="Issue"
          onConfirm={() => call('issueInvoices', { advertiser: issuing.id })}
          onClose={close}
        >
          <p>
            An invoice takes all spend that no earlier one has. It cannot be changed afterwards.
          </p>
        </Dialog>
      )}
    </>
  );
}

export function InvoicePage({ id }: { id: string }): VNode {
  const { network } = useConsole();
  const { data: invoice, error } = useCall('getInvoice', { id });
  const exporting = useAction();
  if (!invoice) return <Notice tone="bad">{error}</Notice>;
  const money = moneyIn(invoice.currency);
  const parties = [
    ['From', network.name],
    ['To', invoice.advertiser.name],
    ['Issued', day(invoice.issued ?? '')],
    ['Amount', money(invoice.total)],
  ];
  const foot = (
    <tr>
      <td colSpan={4}>Total</td>
      <td class="number" data-counter="spend">
        {money(invoice.total)}
      </td>
    </tr>
  );
  return (
    <>
      <Heading title={`Invoice no. ${invoice.number}`}>
        <Button onClick={() => print()}>Print</Button>
        <Button onClick={() => exporting.run(() => download('exportInvoice', { id }))}>
          <Icon name="download" /> Export CSV
        </Button>
      </Heading>
      <Notice tone="bad">{exporting.error}</Notice>
      <section class="panel invoice">
        <div class="body">
          {parties.map(([label, value]) => (
            <p key={label}>
              <small>{label}</small>
              <strong>{value}</strong>
            </p>
          ))}
        </div>
        <Table head={['Campaign', '>Views', '>Clicks', '>Delivered free', '>Amount']} foot={foot}>
          {invoice.lines.map((line) => (
            <tr key={line.campaign.id}>
              <td class="wrap">
                {line.campaign.name}
                <small>{days(line.from, line.to)}</small>
              </td>
              <td class="number">
                {count(line.views)}
                {line.viewsError > 0 && <small>±{count(line.viewsError)}</small>}
              </td>
              <td class="number">
                {count(line.clicks)}
                {line.clicksError > 0 && <small>±{count(line.clicksError)}</small>}
              </td>
              <td class="number">{money(line.free)}</td>
              <td class="number">{money(line.amount)}</td>
            </tr>
          ))}
        </Table>
        <footer>
          <small>Taxes are not included. {REPORT_CAVEAT}</small>
        </footer>
      </section>
    </>
  );
}
