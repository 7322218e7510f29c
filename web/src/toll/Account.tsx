// The statement: the balance, cases and their disputes, and the ledger.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { dateOf } from '../../../protocol/time.ts';
import { CASE_KINDS, caseTime } from '../../../protocol/toll/cases.ts';
import type { EntryKind } from '../../../protocol/toll/driver.ts';
import { Badge, Button, Dialog, Field } from '../shared/controls.tsx';
import { count } from '../shared/figures.ts';
import { Empty, Panel, Table } from '../shared/layout.tsx';
import { CASE_STATES, money, monthWords, timeWords } from '../shared/toll/words.ts';
import type { Screen } from './App.tsx';
import { PayIn } from './PayIn.tsx';

const ENTRIES: Record<EntryKind, string> = {
  payment: 'Payment',
  tokens: 'Tokens',
  refund: 'Refund',
  fine: 'Fine',
  waiver: 'Fine given back',
};

export function Account(screen: Screen): VNode {
  const { statement, info, act } = screen;
  const [disputed, setDisputed] = useState<string>();
  const [reason, setReason] = useState('');
  useEffect(screen.ask, []);
  if (!statement) {
    return (
      <Empty icon="receipt" title="Asking for your statement">
        It comes from the operator. You can drive without it.
      </Empty>
    );
  }
  const { balance, billing, cases, lines, holdings } = statement;
  const cash = (micros: number): string => money(micros, info.currency);
  const isOpen = holdings.some(({ refunded, state }) => refunded === null && state !== 'settled');

  return (
    <>
      <Panel
        title="Balance"
        actions={<Badge tone="plain">{billing === 'billed' ? 'Billed' : 'Prepaid'}</Badge>}
      >
        <div class="body stack">
          <p class="figure">{cash(balance)}</p>
          {isOpen && (
            <small>This counts every token you hold, until you hand back the unused ones.</small>
          )}
        </div>
      </Panel>
      {info.takesCash && <PayIn {...screen} />}
      {cases.map(({ id, kind, state, time, fine, dispute, note }) => (
        <Panel
          key={id}
          title={CASE_KINDS[kind]}
          actions={<Badge tone={CASE_STATES[state][0]}>{CASE_STATES[state][1]}</Badge>}
        >
          <div class="body stack wrap">
            <p>
              {caseTime({ state, time }, timeWords)}: a fine of <strong>{cash(fine)}</strong>.{' '}
              <small>Case {id}</small>
            </p>
            {dispute && <p class="muted">You wrote: {dispute}</p>}
            {note && <p class="muted">The operator wrote: {note}</p>}
            {state === 'fined' && <Button onClick={() => setDisputed(id)}>Dispute</Button>}
          </div>
        </Panel>
      ))}
      {lines.length > 0 && (
        <Panel>
          <Table head={['Entry', '>Amount']}>
            {lines.map(({ kind, day, month, tokens, amount }) => (
              <tr key={`${kind} ${day} ${month}`}>
                <td>
                  {ENTRIES[kind]}
                  {tokens > 0 && `: ${count(tokens)} for ${monthWords(month)}`}
                  <small>{dateOf(day)}</small>
                </td>
                <td class="number">{cash(amount)}</td>
              </tr>
            ))}
          </Table>
        </Panel>
      )}
      {disputed && (
        <Dialog
          title="Dispute this fine"
          confirm="Send"
          onConfirm={() => act((wallet) => wallet.dispute(disputed, reason))}
          onClose={() => setDisputed(undefined)}
        >
          <Field label="What happened" required value={reason} onChange={setReason} />
        </Dialog>
      )}
    </>
  );
}
