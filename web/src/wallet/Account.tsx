// The account's number, refills, backups and the bank's keys.

import type { VNode } from 'preact';
import { MAX_BACKUP_BYTES } from '../../../apps/cash/backup.ts';
import { formatCents } from '../../../protocol/cash/amounts.ts';
import { AccountPanel, AmountForm, BankKeys } from '../shared/cash/parts.tsx';
import { Button, Notice } from '../shared/controls.tsx';
import { FileButton, saveFile } from '../shared/files.tsx';
import { useAction } from '../shared/hooks.ts';
import { Icon } from '../shared/Icon.tsx';
import { Panel } from '../shared/layout.tsx';
import type { WalletProps } from './Cash.tsx';

export function Account({ wallet, view }: WalletProps): VNode {
  const action = useAction();
  const save = async (): Promise<void> => saveFile('wallet-backup.json', await wallet.backup());
  return (
    <>
      <AccountPanel standing={view} />
      <Panel title="Backup">
        <div class="body stack">
          <p class="muted">
            Save one after each withdrawal, and keep it secret. Restored coins cannot be paid. Those
            that you had not spent can be reclaimed once they expire.
          </p>
          <div class="cash-pair">
            <Button onClick={() => action.run(save)}>
              <Icon name="download" />
              Save backup
            </Button>
            <FileButton
              label="Restore"
              maxBytes={MAX_BACKUP_BYTES}
              onText={(text) => action.run(async () => wallet.restore(await text, view.url))}
            />
          </div>
          <Notice tone="bad">{action.error}</Notice>
        </div>
      </Panel>
      <Panel title="Refill">
        {view.refill === null ? (
          <AmountForm
            label={`Keep up to, in ${view.currency}`}
            confirm="Refill by itself"
            onAmount={wallet.setRefill}
          >
            <small>It replaces spent coins at random times, while this page is open.</small>
          </AmountForm>
        ) : (
          <div class="body stack">
            <p>
              The wallet refills at random times, up to {formatCents(view.refill, view.currency)}.
            </p>
            <Button onClick={() => action.run(() => wallet.setRefill(null))}>Stop refilling</Button>
          </div>
        )}
      </Panel>
      <BankKeys app={wallet} />
    </>
  );
}
