// Paying in with cash, from this site's wallet or from one elsewhere.

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { parseAmount } from '../../../protocol/cash/amounts.ts';
import { PayBill } from '../shared/cash/PayBill.tsx';
import { Button, Field, Notice } from '../shared/controls.tsx';
import { FileButton, saveFile } from '../shared/files.tsx';
import { useAction } from '../shared/hooks.ts';
import { Panel } from '../shared/layout.tsx';
import type { Screen } from './App.tsx';

const MAX_PAYMENT_BYTES = 65_536;

export function PayIn({ view: { bill }, info, act }: Screen): VNode {
  const [amount, setAmount] = useState('');
  const action = useAction();
  const ask = (event: Event): void => {
    event.preventDefault();
    action.run(() => act((wallet) => wallet.bill(parseAmount(amount))).then(() => setAmount('')));
  };
  const pay = (payment: string): Promise<unknown> => act((wallet) => wallet.pay(payment));

  return (
    <Panel title="Pay in with cash">
      <div class="body stack">
        <form class="stack" onSubmit={ask}>
          <Field
            label={`Amount in ${info.currency}`}
            hint="The operator does not learn which bank account the money came from."
            inputMode="decimal"
            required
            value={amount}
            onChange={setAmount}
          />
          <button type="submit" class="button" disabled={action.busy}>
            {bill ? 'Ask for another bill' : 'Ask for a bill'}
          </button>
        </form>
        <Notice tone="bad">{action.error}</Notice>
        {bill && (
          <>
            <PayBill bill={bill} onPaid={pay} />
            <small>Is your cash on another device?</small>
            <div class="stack">
              <Button onClick={() => saveFile('toll-bill.txt', bill, 'text/plain')}>
                Save the bill
              </Button>
              <FileButton
                label="Open its payment"
                maxBytes={MAX_PAYMENT_BYTES}
                onText={(text) => action.run(async () => pay(await text))}
              />
            </div>
          </>
        )}
      </div>
    </Panel>
  );
}
