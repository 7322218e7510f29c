// What the wallet's and the till's pages both show.
import type { ComponentChildren, VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { Holder, Standing } from '../../../../apps/cash/holder.ts';
import { MAX_AMOUNT, parseAmount } from '../../../../protocol/cash/amounts.ts';
import { Notice } from '../controls.tsx';
import { useAction, useLoad } from '../hooks.ts';
import { KeysPanel } from '../KeysPanel.tsx';
import { Panel } from '../layout.tsx';
import './cash.css';

interface AmountFormProps {
  label: string;
  confirm: string;
  max?: number;
  onAmount(cents: number): Promise<unknown>;
  /** Further fields. */
  children?: ComponentChildren;
}

export function AmountForm({
  label,
  confirm,
  max = MAX_AMOUNT,
  onAmount,
  children,
}: AmountFormProps): VNode {
  const [text, setText] = useState('');
  const [id, action] = [useId(), useAction()];
  const submit = (event: Event): void => {
    event.preventDefault();
    action.run(async () => {
      await onAmount(parseAmount(text, max));
      setText('');
    });
  };
  return (
    <form class="body stack" onSubmit={submit}>
      <div class="field">
        <label for={id}>{label}</label>
        <input
          id={id}
          inputMode="decimal"
          autocomplete="off"
          placeholder="0.00"
          required
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
      </div>
      {children}
      <Notice tone="bad">{action.error}</Notice>
      <button type="submit" class="button primary" disabled={action.busy}>
        {confirm}
      </button>
    </form>
  );
}

export function SumCard(props: { label: string; sum: string; children: ComponentChildren }): VNode {
  return (
    <section class="cash-card" aria-label={props.label}>
      {props.label}
      <p class="figure">{props.sum}</p>
      <footer class="row apart">{props.children}</footer>
    </section>
  );
}

export function AccountPanel({ standing }: { standing: Standing }): VNode {
  return (
    <Panel title={`Your account at ${standing.name}`}>
      <div class="body stack">
        <code class="secret">{standing.account}</code>
        <p class="muted">The bank needs this number for a transfer into or out of the account.</p>
      </div>
    </Panel>
  );
}

export function BankKeys({ app }: { app: Pick<Holder, 'directory'> }): VNode | null {
  const { data } = useLoad(() => app.directory(), '');
  return data ? <KeysPanel directory={data} /> : null;
}

export function timeOf(time: number): string {
  return new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
}
