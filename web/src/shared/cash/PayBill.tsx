// Pays a bill from this origin's wallet, once the person agrees.
import type { VNode } from 'preact';
import type { Quote } from '../../../../apps/cash/pay.ts';
import { formatCents } from '../../../../protocol/cash/amounts.ts';
import { Button, Notice } from '../controls.tsx';
import { useAction } from '../hooks.ts';
import { useSaved } from '../shelf.ts';
import { loadCash, pageWallet } from './open.ts';

export interface PayBillProps {
  bill: string;
  /** If it fails, the person can send the same payment again. No coin is paid twice. */
  onPaid(payment: string): unknown;
}

export function PayBill({ bill, onPaid }: PayBillProps): VNode {
  const action = useAction();
  const { data, error } = useSaved(
    async () => ({ bill, quote: await loadCash().then(() => pageWallet().quote(bill)) }),
    bill,
  );
  if (error) {
    return (
      <Notice tone="bad">
        {error}.{' '}
        {location.pathname !== '/wallet/' && (
          <a href="/wallet/" target="_blank" rel="noopener">
            Open your wallet
          </a>
        )}
      </Notice>
    );
  }
  if (data?.bill !== bill) return <p class="muted">Opening your wallet…</p>;

  const { amount, total, currency, isPaid }: Quote = data.quote;
  const pay = async (): Promise<unknown> =>
    onPaid(await pageWallet().pay(bill, { overpay: total }));
  return (
    <div class="stack">
      <Notice tone="warn">
        {total > amount &&
          !isPaid &&
          `Your coins do not make ${formatCents(amount, currency)}, and there is no change. You would pay ${formatCents(total - amount, currency)} too much.`}
      </Notice>
      <Notice tone="bad">{action.error}</Notice>
      <Button kind="primary" disabled={action.busy} onClick={() => action.run(pay)}>
        {isPaid ? 'Use the same payment again' : `Pay ${formatCents(total, currency)}`}
      </Button>
    </div>
  );
}
