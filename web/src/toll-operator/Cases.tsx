import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  CASE_KINDS,
  CaseFile,
  CaseState,
  caseTime,
  type Decision,
  type Exhibit,
} from '../../../protocol/toll/cases.ts';
import { CASES_A_PAGE, CasePage } from '../../../protocol/toll/operator.ts';
import { TOLL_ROUTES } from '../../../protocol/toll/routes.ts';
import { Badge, Button, Dialog, Field, Notice, Pager, Select } from '../shared/controls.tsx';
import { saveFile } from '../shared/files.tsx';
import { useAction, useLoad } from '../shared/hooks.ts';
import { Empty, Heading, Panel, Table } from '../shared/layout.tsx';
import { CASE_STATES, money, timeWords } from '../shared/toll/words.ts';
import { operator } from './api.ts';
import type { ViewProps } from './Summary.tsx';

const MAX_CASE_BYTES = 128 * 2 ** 20;
const FILTERS = [
  ['', 'All cases'] as const,
  ...CaseState.options.map((state) => [state, CASE_STATES[state][1]] as const),
];

export function Cases({ overview, onChange }: ViewProps): VNode {
  const [{ state, offset }, setQuery] = useState({ state: '' as CaseState | '', offset: 0 });
  const [opened, setOpened] = useState<string>();
  const path = `${TOLL_ROUTES.cases}?offset=${offset}${state && `&state=${state}`}`;
  const { data, error } = useLoad(
    () => operator().get(path, CasePage),
    path + JSON.stringify(overview.cases),
  );
  const counts = state ? [overview.cases[state] ?? 0] : Object.values(overview.cases);

  return (
    <>
      <Heading title="Cases" lead="Cars with no good token, and used tokens that were handed back.">
        <Select
          label="State"
          value={state}
          options={FILTERS}
          onChange={(state) => setQuery({ state, offset: 0 })}
        />
      </Heading>
      <Notice tone="bad">{error}</Notice>
      <Panel>
        {data?.cases.length === 0 ? (
          <Empty icon="check" title="No cases" />
        ) : (
          <Table head={['Plate', 'Offence', 'When', 'Gantry', 'State', '>Fine']}>
            {data?.cases.map((one) => (
              <tr key={one.id}>
                <td>{one.plate ?? <span class="muted">None</span>}</td>
                <td>
                  <button type="button" class="link whole" onClick={() => setOpened(one.id)}>
                    {CASE_KINDS[one.kind]}
                  </button>
                </td>
                <td class="whole">{caseTime(one, timeWords)}</td>
                <td class="whole">{one.gantry}</td>
                <td>
                  <Badge tone={CASE_STATES[one.state][0]}>{CASE_STATES[one.state][1]}</Badge>
                </td>
                <td class="number">{one.fine > 0 && money(one.fine, overview.currency)}</td>
              </tr>
            ))}
          </Table>
        )}
        <Pager
          offset={offset}
          limit={CASES_A_PAGE}
          total={counts.reduce((sum, some) => sum + some, 0)}
          onChange={(offset) => setQuery({ state, offset })}
        />
      </Panel>
      {opened && <Case id={opened} onDecided={onChange} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function describe(exhibit: Exhibit): string {
  switch (exhibit.type) {
    case 'conflict':
      return 'Two frames, signed by one token, that one car could not have sent.';
    case 'refund':
      return 'A token that was handed back, and a frame that it had signed.';
    case 'frame':
      return `A frame: ${exhibit.reason.replaceAll('_', ' ')}.`;
    case 'note':
      return exhibit.text;
  }
}

function Case(props: { id: string; onDecided(): void; onClose(): void }): VNode {
  const path = `${TOLL_ROUTES.cases}/${props.id}`;
  const { data, error } = useLoad(() => operator().get(path, CaseFile, MAX_CASE_BYTES), path);
  const [note, setNote] = useState('');
  const action = useAction();
  const decide = (state: Decision['state']): void =>
    action.run(async () => {
      await operator().post(
        path,
        { state, note: note.trim() || undefined },
        CaseFile,
        MAX_CASE_BYTES,
      );
      props.onDecided();
      props.onClose();
    });
  const findings = data?.exhibits.map(describe) ?? [];

  return (
    <Dialog title={data ? CASE_KINDS[data.kind] : 'Case'} confirm="Close" onClose={props.onClose}>
      <Notice tone="bad">{error ?? action.error}</Notice>
      {data && (
        <div class="stack wrap">
          <p class="muted">
            {[data.plate, data.gantry, caseTime(data, timeWords)].filter(Boolean).join(' · ')}
          </p>
          {data.photo && <img src={`data:image/jpeg;base64,${data.photo}`} alt="The car" />}
          <ul>
            {[...new Set(findings)].map((finding) => {
              const times = findings.filter((one) => one === finding).length;
              return <li key={finding}>{times > 1 ? `${times} × ${finding}` : finding}</li>;
            })}
          </ul>
          <Notice tone="info">{data.dispute && `The driver: ${data.dispute}`}</Notice>
          <Notice tone="plain">{data.note && `Your note: ${data.note}`}</Notice>
          <Notice tone="warn">
            {data.plate &&
              !data.account &&
              'This plate has no account, so no balance bears the fine.'}
          </Notice>
          {!['upheld', 'dismissed'].includes(data.state) && (
            <Field label="Note for the driver" value={note} onChange={setNote} />
          )}
          <div class="row">
            {!['upheld', 'dismissed'].includes(data.state) && (
              <>
                <Button disabled={action.busy} onClick={() => decide('upheld')}>
                  {data.state === 'review' ? 'Fine' : 'Uphold'}
                </Button>
                <Button kind="danger" disabled={action.busy} onClick={() => decide('dismissed')}>
                  Dismiss
                </Button>
              </>
            )}
            <Button onClick={() => saveFile(`case-${data.id}.json`, JSON.stringify(data))}>
              Save the evidence
            </Button>
          </div>
        </div>
      )}
    </Dialog>
  );
}
