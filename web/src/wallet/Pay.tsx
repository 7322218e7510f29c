// Paying a bill, and showing an earlier payment again.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Quote } from '../../../apps/cash/pay.ts';
import type { Paid } from '../../../apps/cash/purse.ts';
import type { WalletView } from '../../../apps/cash/wallet-view.ts';
import { formatCents } from '../../../protocol/cash/amounts.ts';
import { Hand } from '../shared/cash/Hand.tsx';
import { PayBill } from '../shared/cash/PayBill.tsx';
import { timeOf } from '../shared/cash/parts.tsx';
import { Take } from '../shared/cash/Take.tsx';
import { Button } from '../shared/controls.tsx';
import { Empty, Panel } from '../shared/layout.tsx';
import type { WalletProps } from './Cash.tsx';

function Shown(props: { paid: Paid; currency: string; onDone(): void }): VNode {
  const { paid, currency, onDone } = props;
  return (
    <Panel title={`Show the shop this ${formatCents(paid.total, currency)}`}>
      <div class="body stack">
        <Hand what="payment" text={paid.payment} />
        <small>Only that shop can deposit it, so it is safe to show again.</small>
        <Button kind="primary" onClick={onDone}>
          Done
        </Button>
      </div>
    </Panel>
  );
}

export function Pay({ wallet, view }: WalletProps): VNode {
  const [open, setOpen] = useState<{ bill: string; quote: Quote; payment?: string }>();
  const close = (): void => setOpen(undefined);
  if (!open) {
    return (
      <Panel title="Pay a bill">
        <div class="body stack">
          <p class="muted">
            You have {formatCents(view.cash, view.currency)}. Paying needs no connection.
          </p>
          <Take
            what="bill"
            onText={async (bill) => setOpen({ bill, quote: await wallet.quote(bill) })}
          />
        </div>
      </Panel>
    );
  }
  const paid = view.payments.find(({ payment }) => payment === open.payment);
  if (paid) return <Shown paid={paid} currency={view.currency} onDone={close} />;
  const { amount, currency, context, payee } = open.quote;
  return (
    <Panel>
      <div class="body stack">
        <div class="stack cash-centre">
          <p class="figure">{formatCents(amount, currency)}</p>
          {context && <p>{context}</p>}
          <small>
            To the account <code>{payee.slice(0, 16)}</code>
          </small>
        </div>
        <PayBill bill={open.bill} onPaid={(payment) => setOpen({ ...open, payment })} />
        <Button onClick={close}>Cancel</Button>
      </div>
    </Panel>
  );
}

export function Payments({ view: { payments, currency } }: { view: WalletView }): VNode {
  const [shown, setShown] = useState<Paid>();
  if (shown) return <Shown paid={shown} currency={currency} onDone={() => setShown(undefined)} />;
  if (payments.length === 0) {
    return (
      <Panel>
        <Empty icon="receipt" title="No payments yet">
          Each one stays here, in case the shop needs to see it again.
        </Empty>
      </Panel>
    );
  }
  return (
    <Panel title="Payments">
      <ul class="cash-list">
        {payments.map((paid) => (
          <li key={paid.offer}>
            <div class="row apart">
              <p>
                <strong>{formatCents(paid.total, currency)}</strong> {paid.context.slice(0, 80)}
                <br />
                <small>{timeOf(paid.time)}</small>
              </p>
              <Button kind="small" onClick={() => setShown(paid)}>
                Show
              </Button>
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
