import type { VNode } from 'preact';
import type { Till } from '../../../apps/cash/till.ts';
import { formatCents, MAX_TRANSFER } from '../../../protocol/cash/amounts.ts';
import { AccountPanel, AmountForm, BankKeys } from '../shared/cash/parts.tsx';
import { Button, Notice } from '../shared/controls.tsx';
import { useAction } from '../shared/hooks.ts';
import { Empty, Panel } from '../shared/layout.tsx';
import { PhoneShell, type Tab } from '../shared/phone.tsx';
import { useSaved } from '../shared/shelf.ts';
import { Sell, type TillProps } from './Sell.tsx';
import { Takings } from './Takings.tsx';

function Welcome({ till }: { till: Till }): VNode {
  const action = useAction();
  return (
    <Panel>
      <Empty icon="receipt" title="Take cash with no connection">
        Show a bill, scan the payment, and deposit later. The bank names anyone who pays a coin
        twice.
      </Empty>
      <div class="body stack">
        <Notice tone="bad">{action.error}</Notice>
        <Button
          kind="primary"
          disabled={action.busy}
          onClick={() => action.run(() => till.join(location.origin))}
        >
          Open an account
        </Button>
      </div>
    </Panel>
  );
}

function Account({ till, view }: TillProps): VNode {
  return (
    <>
      <AccountPanel standing={view} />
      <Panel title="Offline limit">
        <AmountForm
          label={`New limit in ${view.currency}`}
          confirm="Set the limit"
          max={MAX_TRANSFER}
          onAmount={till.setLimit}
        >
          <small>
            The till holds at most {formatCents(view.limit, view.currency)} between deposits. If a
            coin was spent elsewhere first, the bank names its owner but does not pay you.
          </small>
        </AmountForm>
      </Panel>
      <BankKeys app={till} />
    </>
  );
}

export function TillPage({ till }: { till: Till }): VNode {
  const { data: view, error } = useSaved(() => till.view());
  if (error || !view) {
    return (
      <PhoneShell name="Till">
        <Notice tone="bad">{error}</Notice>
        {error ? <BankKeys app={till} /> : view === null && <Welcome till={till} />}
      </PhoneShell>
    );
  }
  const props = { till, view };
  const tabs: Tab[] = [
    { id: 'sell', label: 'Sell', icon: 'qr', view: () => <Sell {...props} /> },
    { id: 'takings', label: 'Takings', icon: 'receipt', view: () => <Takings {...props} /> },
    { id: 'account', label: 'Account', icon: 'key', view: () => <Account {...props} /> },
  ];
  return <PhoneShell name="Till" tabs={tabs} />;
}
