// This origin's wallet, as far as a ride needs it.
import type { VNode } from 'preact';
import type { WalletView } from '../../../apps/cash/wallet-view.ts';
import type { Money } from '../ride/parts.tsx';
import { pageWallet } from '../shared/cash/open.ts';
import { Button, Notice } from '../shared/controls.tsx';
import { useAction, useLoad } from '../shared/hooks.ts';
import { useSaved } from '../shared/shelf.ts';

/** A withdrawal is a round sum, since one of a fare's size would tell the bank who pays that fare. */
const WITHDRAWAL = 5000;
const BALANCE_MS = 2000;

export interface Purse {
  /** The origin of the bank whose coins the drivers take. */
  bank: string | undefined;
  view: WalletView | null | undefined;
  /** The wallet has its account at another bank. */
  isElsewhere: boolean;
}

export function usePurse(bank: string | undefined): Purse {
  const { data: view } = useSaved(() => pageWallet().view());
  return { bank, view, isElsewhere: Boolean(view && bank && view.url !== new URL(bank).origin) };
}

export function TopUp(props: { purse: Purse; lacking: number; money: Money }): VNode {
  const { purse, lacking, money } = props;
  const { bank = '', view } = purse;
  const action = useAction();
  const synced = useLoad(
    async () => {
      const wallet = pageWallet();
      await ((await wallet.view()) ? wallet.sync() : wallet.join(bank));
    },
    bank,
    BALANCE_MS,
  );
  if (!view) return <Notice tone="warn">{synced.error ?? 'Opening a wallet at the bank.'}</Notice>;
  if (purse.isElsewhere) {
    return (
      <Notice tone="bad">
        Drivers take the coins of {bank}, and your wallet is at {view.url}.
      </Notice>
    );
  }
  if (view.balance < lacking) {
    return (
      <Notice tone="warn">
        Your wallet lacks {money(lacking)}. Pay money into your account at {view.name}:{' '}
        <code>{view.account}</code>
      </Notice>
    );
  }
  const cents = Math.min(view.balance, Math.ceil(lacking / WITHDRAWAL) * WITHDRAWAL);
  return (
    <>
      <Notice tone={action.error ? 'bad' : 'info'}>
        {action.error ??
          `Your wallet holds ${money(view.cash)}, and your account ${money(view.balance)}.`}
      </Notice>
      <Button disabled={action.busy} onClick={() => action.run(() => pageWallet().withdraw(cents))}>
        Withdraw {money(cents)}
      </Button>
    </>
  );
}
