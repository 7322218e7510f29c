// What the wallet holds, and withdrawing more.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Wallet } from '../../../apps/cash/wallet.ts';
import { remarksOn, type WalletView } from '../../../apps/cash/wallet-view.ts';
import { DENOMINATIONS, formatCents } from '../../../protocol/cash/amounts.ts';
import { AmountForm, SumCard } from '../shared/cash/parts.tsx';
import { Button, Dialog, Notice } from '../shared/controls.tsx';
import { useAction } from '../shared/hooks.ts';
import { Panel } from '../shared/layout.tsx';

export interface WalletProps {
  wallet: Wallet;
  view: WalletView;
}

function Reclaim({ wallet, sum }: { wallet: Wallet; sum: string }): VNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button onClick={() => setAsking(true)}>Reclaim {sum}…</Button>
      {isAsking && (
        <Dialog
          title={`Reclaim ${sum}?`}
          confirm="Reclaim"
          onConfirm={wallet.reclaimShown}
          onClose={() => setAsking(false)}
        >
          <p>
            These coins were in a payment, or may have been. The bank says that nobody deposited
            them. Reclaiming shows the bank that they are yours, so if it has lied, it learns where
            you paid.
          </p>
        </Dialog>
      )}
    </>
  );
}

function Coins({ coins }: { coins: number[] }): VNode {
  return (
    <Panel title="Your coins">
      <ul class="body cash-coins">
        {DENOMINATIONS.filter((value) => coins.includes(value)).map((value) => (
          <li key={value}>
            <strong>{formatCents(value, '')}</strong>{' '}
            <small>×{coins.filter((coin) => coin === value).length}</small>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function Cash({ wallet, view }: WalletProps): VNode {
  const action = useAction();
  const money = (cents: number): string => formatCents(cents, view.currency);
  return (
    <>
      <SumCard label="Cash in this wallet" sum={money(view.cash)}>
        <span>{money(view.balance)} in the account</span>
        <Button kind="small" disabled={action.busy} onClick={() => action.run(wallet.sync)}>
          Refresh
        </Button>
      </SumCard>
      <Notice tone="bad">{action.error}</Notice>
      {remarksOn(view).map((remark) => (
        <Notice key={remark} tone="warn">
          {remark}
        </Notice>
      ))}
      {view.unclaimed && <Reclaim wallet={wallet} sum={money(view.unclaimed.cents)} />}
      <Panel title="Withdraw">
        <AmountForm
          label={`Amount in ${view.currency}`}
          confirm="Withdraw"
          onAmount={wallet.withdraw}
        >
          <small>Take a round sum, well before you pay. The bank sees how much and when.</small>
        </AmountForm>
      </Panel>
      {view.coins.length > 0 && <Coins coins={view.coins} />}
    </>
  );
}
