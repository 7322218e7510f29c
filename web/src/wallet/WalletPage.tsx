import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { MAX_BACKUP_BYTES } from '../../../apps/cash/backup.ts';
import type { Wallet } from '../../../apps/cash/wallet.ts';
import { BankKeys } from '../shared/cash/parts.tsx';
import { Button, Notice } from '../shared/controls.tsx';
import { FileButton } from '../shared/files.tsx';
import { useAction } from '../shared/hooks.ts';
import { Empty, Panel } from '../shared/layout.tsx';
import { PhoneShell, type Tab } from '../shared/phone.tsx';
import { useSaved } from '../shared/shelf.ts';
import { Account } from './Account.tsx';
import { Cash } from './Cash.tsx';
import { Pay, Payments } from './Pay.tsx';

const MINUTE_MS = 60_000;

/**
 * A wallet is opened in order to pay, so logging in at that moment would tell the bank who paid. It
 * waits a random while, and then calls only if something is due.
 */
function useQuietSync(wallet: Wallet): void {
  useEffect(() => {
    let timer: number;
    const wait = (): void => {
      timer = window.setTimeout(tick, MINUTE_MS * (3 + 20 * Math.random()));
    };
    const tick = (): void => {
      // Being offline is usual, and the next turn tries again.
      wallet
        .isSyncDue()
        .then((isDue) => (isDue ? wallet.sync() : undefined))
        .catch(() => {});
      wait();
    };
    wait();
    return () => clearTimeout(timer);
  }, [wallet]);
}

function Welcome({ wallet }: { wallet: Wallet }): VNode {
  const action = useAction();
  return (
    <Panel>
      <Empty icon="wallet" title="Cash that works offline">
        Withdraw coins, and pay with no connection. The bank cannot tell whose coin it gets back,
        unless it was paid twice.
      </Empty>
      <div class="body stack">
        <Notice tone="bad">{action.error}</Notice>
        <Button
          kind="primary"
          disabled={action.busy}
          onClick={() => action.run(() => wallet.join(location.origin))}
        >
          Open an account
        </Button>
        <FileButton
          label="Restore a backup"
          maxBytes={MAX_BACKUP_BYTES}
          onText={(text) => action.run(async () => wallet.restore(await text, location.origin))}
        />
      </div>
    </Panel>
  );
}

export function WalletPage({ wallet }: { wallet: Wallet }): VNode {
  const { data: view, error } = useSaved(() => wallet.view());
  useQuietSync(wallet);
  if (error || !view) {
    return (
      <PhoneShell name="Wallet">
        <Notice tone="bad">{error}</Notice>
        {error ? <BankKeys app={wallet} /> : view === null && <Welcome wallet={wallet} />}
      </PhoneShell>
    );
  }
  const props = { wallet, view };
  const tabs: Tab[] = [
    { id: 'cash', label: 'Cash', icon: 'wallet', view: () => <Cash {...props} /> },
    { id: 'pay', label: 'Pay', icon: 'qr', view: () => <Pay {...props} /> },
    { id: 'payments', label: 'Payments', icon: 'receipt', view: () => <Payments view={view} /> },
    { id: 'account', label: 'Account', icon: 'key', view: () => <Account {...props} /> },
  ];
  return <PhoneShell name="Wallet" tabs={tabs} />;
}
