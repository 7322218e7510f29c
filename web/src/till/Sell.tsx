// One sale: a bill goes out and a payment comes in.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Accepted, Till, TillView } from '../../../apps/cash/till.ts';
import { formatCents } from '../../../protocol/cash/amounts.ts';
import { Hand } from '../shared/cash/Hand.tsx';
import { AmountForm } from '../shared/cash/parts.tsx';
import { Take } from '../shared/cash/Take.tsx';
import { Button, Field, Notice } from '../shared/controls.tsx';
import { Panel } from '../shared/layout.tsx';

export interface TillProps {
  till: Till;
  view: TillView;
}

export function Sell({ till, view }: TillProps): VNode {
  const [context, setContext] = useState('');
  const [open, setOpen] = useState<{ id: string; bill: string; amount: number }>();
  const [accepted, setAccepted] = useState<Accepted>();
  const money = (cents: number): string => formatCents(cents, view.currency);

  async function writeBill(amount: number): Promise<void> {
    setOpen({ ...(await till.bill({ amount, context })), amount });
    setAccepted(undefined);
    setContext('');
  }
  async function accept(payment: string): Promise<void> {
    setAccepted(undefined);
    const sale = await till.accept(payment);
    if (sale.isRepeat) throw new Error('the till accepted this very payment before');
    setAccepted(sale);
    if (sale.id === open?.id) setOpen(undefined);
  }

  const summary =
    accepted &&
    `Accepted ${money(accepted.total)}${accepted.context && ` for ${accepted.context}`}.`;
  return (
    <>
      <Notice tone={open ? 'warn' : 'good'}>
        {summary && (open ? `${summary} That was an earlier bill: this one is not paid.` : summary)}
      </Notice>
      {open ? (
        <Panel
          title={`Bill for ${money(open.amount)}`}
          actions={
            <Button kind="small" onClick={() => setOpen(undefined)}>
              Close
            </Button>
          }
        >
          <div class="body stack">
            <Hand what="bill" text={open.bill} />
          </div>
        </Panel>
      ) : (
        <Panel title="New bill">
          <AmountForm
            label={`Amount in ${view.currency}`}
            confirm="Show the bill"
            onAmount={writeBill}
          >
            <Field
              label="For"
              hint="The customer sees this. The bank does not."
              value={context}
              onChange={setContext}
            />
          </AmountForm>
        </Panel>
      )}
      <Panel title="Take a payment">
        <div class="body stack">
          <Take key={open?.id} what="payment" onText={accept} />
        </div>
      </Panel>
    </>
  );
}
