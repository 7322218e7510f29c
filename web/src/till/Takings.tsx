// What the till has taken, and depositing it.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Sale } from '../../../apps/cash/sales.ts';
import type { Deposits } from '../../../apps/cash/till.ts';
import { formatCents } from '../../../protocol/cash/amounts.ts';
import { dateOf } from '../../../protocol/time.ts';
import { SumCard, timeOf } from '../shared/cash/parts.tsx';
import { Badge, Button, Notice, type Tone } from '../shared/controls.tsx';
import { useAction } from '../shared/hooks.ts';
import { Panel } from '../shared/layout.tsx';
import type { TillProps } from './Sell.tsx';

const LISTED = 200;

function stateOf({ paid, receipt, refusal }: Sale): [Tone, string] {
  if (paid?.isEvidence || receipt?.claimed) return ['bad', 'Spent twice'];
  if (receipt) return ['good', 'Deposited'];
  if (refusal) return ['bad', 'Refused'];
  return paid ? ['info', `Deposit by ${dateOf(paid.lastDay)}`] : ['plain', 'Unpaid'];
}

function SaleRow({ sale, currency }: { sale: Sale; currency: string }): VNode {
  const [tone, label] = stateOf(sale);
  return (
    <li>
      <div class="row apart">
        <p>
          <strong>{formatCents(sale.paid?.total ?? sale.amount, currency)}</strong>{' '}
          {sale.context.slice(0, 80)}
          <br />
          <small>{sale.refusal ?? timeOf(sale.time)}</small>
        </p>
        <Badge tone={tone}>{label}</Badge>
      </div>
    </li>
  );
}

export function Takings({ till, view }: TillProps): VNode {
  const [done, setDone] = useState<Deposits>();
  const action = useAction();
  const money = (cents: number): string => formatCents(cents, view.currency);
  const deposit = async (): Promise<void> => {
    setDone(undefined);
    setDone(await till.deposit());
  };
  return (
    <>
      <SumCard label="To deposit" sum={money(view.undeposited)}>
        {money(view.balance)} in the account
      </SumCard>
      <Button kind="primary" disabled={action.busy} onClick={() => action.run(deposit)}>
        Deposit
      </Button>
      <Notice tone="bad">
        {action.error && `${action.error}. The payments stay in the till.`}
      </Notice>
      {done && (
        <>
          <Notice tone="good">The bank credited {money(done.credited)}.</Notice>
          <Notice tone="bad">
            {done.claimed > 0 &&
              `${money(done.claimed)} had been spent before. The bank has your claim.`}
          </Notice>
          <Notice tone="bad">
            {done.refused[0] && `The bank refused a payment: ${done.refused[0].cause}.`}
          </Notice>
        </>
      )}
      {view.sales.length > 0 && (
        <Panel title="Sales">
          <ul class="cash-list">
            {view.sales.slice(0, LISTED).map((sale) => (
              <SaleRow key={sale.id} sale={sale} currency={view.currency} />
            ))}
          </ul>
        </Panel>
      )}
    </>
  );
}
