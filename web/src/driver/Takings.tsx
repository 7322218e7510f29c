import type { VNode } from 'preact';
import type { Till, TillView } from '../../../apps/cash/till.ts';
import { Facts, type Money } from '../ride/parts.tsx';
import { Button, Notice } from '../shared/controls.tsx';
import { useAction } from '../shared/hooks.ts';
import { Panel } from '../shared/layout.tsx';

export function Takings({
  till,
  view,
  money,
}: {
  till: Till;
  view: TillView;
  money: Money;
}): VNode {
  const { run, busy, error } = useAction();
  const isShort = view.sales.some(({ receipt, refusal }) => refusal || receipt?.claimed);
  return (
    <Panel title="Takings">
      <div class="body stack">
        <Facts
          rows={[
            ['On this device', money(view.undeposited)],
            [`At ${view.name}`, money(view.balance)],
          ]}
        />
        {isShort && (
          <Notice tone="warn">
            The bank did not credit every payment. <a href="/till/">Your till</a> has the details.
          </Notice>
        )}
        <Notice tone="bad">{error}</Notice>
        <Button
          kind="primary"
          disabled={busy || view.undeposited === 0}
          onClick={() => run(till.deposit)}
        >
          Deposit
        </Button>
        <small>
          Once a day is best: the bank then learns no ride’s time. The page does it each new day.
        </small>
      </div>
    </Panel>
  );
}
