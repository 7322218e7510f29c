// A person's own password and API tokens.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { MIN_PASSWORD } from '../../../protocol/console/accounts.ts';
import { API_BASE } from '../../../protocol/console/operations.ts';
import { AskDialog, Button, Field, Notice } from '../shared/controls.tsx';
import { useAction } from '../shared/hooks.ts';
import { Empty, Heading, Panel, Table } from '../shared/layout.tsx';
import { call, useCall } from './api.ts';
import { SecretDialog } from './parts.tsx';
import { moment, useConsole } from './session.ts';

export function Account(): VNode {
  const { email } = useConsole();
  return (
    <>
      <Heading title="Account" lead={email} />
      {email ? (
        <div class="columns">
          <Password />
          <Tokens />
        </div>
      ) : (
        <Panel>
          <Empty icon="key" title="You are using the operator’s token">
            For a password and tokens of your own, add yourself to the operators under{' '}
            <a href="#/advertisers">Advertisers</a>.
          </Empty>
        </Panel>
      )}
    </>
  );
}

function Password(): VNode {
  const [current, setCurrent] = useState('');
  const [password, setPassword] = useState('');
  const [changed, setChanged] = useState(false);
  const action = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    setChanged(false);
    action.run(async () => {
      await call('changePassword', { current, password });
      setCurrent('');
      setPassword('');
      setChanged(true);
    });
  };
  return (
    <Panel title="Password">
      <form class="body stack" onSubmit={submit}>
        <Field
          label="Current password"
          type="password"
          autocomplete="current-password"
          required
          value={current}
          onChange={setCurrent}
        />
        <Field
          label="New password"
          type="password"
          autocomplete="new-password"
          required
          hint={`At least ${MIN_PASSWORD} characters.`}
          value={password}
          onChange={setPassword}
        />
        <Notice tone="bad">{action.error}</Notice>
        <Notice tone="good">{changed && 'Changed. Your other sessions have ended.'}</Notice>
        <div class="row">
          <button type="submit" class="button primary" disabled={action.busy}>
            Change password
          </button>
        </div>
      </form>
    </Panel>
  );
}

function Tokens(): VNode {
  const { data = [], error, reload } = useCall('listTokens', {});
  const [asking, setAsking] = useState(false);
  const [secret, setSecret] = useState<string>();
  const action = useAction();
  const create = async (name: string): Promise<void> => {
    setSecret((await call('createToken', { name })).token);
    reload();
  };
  return (
    <Panel
      title="API tokens"
      actions={
        <Button kind="small" onClick={() => setAsking(true)}>
          New token
        </Button>
      }
    >
      <div class="body stack">
        <p class="muted">
          A token can do what you can, but not change your password or make tokens. Send it as{' '}
          <code>Authorization: Bearer</code>. The routes are in the{' '}
          <a href={`${API_BASE}/openapi.json`}>OpenAPI description</a>.
        </p>
        <Notice tone="bad">{error ?? action.error}</Notice>
      </div>
      {data.length > 0 && (
        <Table head={['Name', 'Made', '_Actions']}>
          {data.map(({ id, name, created }) => (
            <tr key={id}>
              <td class="wrap">{name}</td>
              <td class="muted">{moment(created)}</td>
              <td class="number">
                <Button
                  kind="small danger"
                  onClick={() => action.run(() => call('deleteToken', { id }).then(reload))}
                >
                  Revoke
                </Button>
              </td>
            </tr>
          ))}
        </Table>
      )}
      {asking && (
        <AskDialog
          title="New API token"
          label="What it is for"
          onAnswer={create}
          onClose={() => setAsking(false)}
        />
      )}
      {secret && (
        <SecretDialog title="Your new token" secret={secret} onClose={() => setSecret(undefined)} />
      )}
    </Panel>
  );
}
