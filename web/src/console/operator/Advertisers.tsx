// Advertisers, operators, and who may sign in for each.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { User } from '../../../../protocol/console/accounts.ts';
import { AskDialog, Button, Dialog, Notice } from '../../shared/controls.tsx';
import { Icon } from '../../shared/Icon.tsx';
import { Heading, Panel, Table } from '../../shared/layout.tsx';
import { call, useCall } from '../api.ts';
import { SecretDialog } from '../parts.tsx';

export function Advertisers(): VNode {
  const advertisers = useCall('listAdvertisers', {});
  const users = useCall('listUsers', {});
  const [dialog, setDialog] = useState<VNode | null>(null);
  const [issued, setIssued] = useState<User & { password: string }>();
  const close = (): void => {
    setDialog(null);
    advertisers.reload();
    users.reload();
  };

  const addAdvertiser = (): void =>
    setDialog(
      <AskDialog
        title="New advertiser"
        label="Name"
        onAnswer={(name) => call('createAdvertiser', { name })}
        onClose={close}
      />,
    );
  const addPerson = (advertiser: string | null, name: string): void =>
    setDialog(
      <AskDialog
        title={`Add a person to ${name}`}
        label="E-mail"
        onAnswer={(email) => call('createUser', { email, advertiser }).then(setIssued)}
        onClose={close}
      />,
    );
  const confirm = (title: string, verb: string, work: () => Promise<unknown>): void =>
    setDialog(
      <Dialog title={title} confirm={verb} onConfirm={work} onClose={close}>
        <p>Their sessions and API tokens stop working.</p>
      </Dialog>,
    );
  const people = Map.groupBy(users.data ?? [], ({ advertiser }) => advertiser);

  return (
    <>
      <Heading
        title="Advertisers"
        lead="A person sees only their own advertiser’s data. Operators see everything."
      >
        <Button kind="primary" onClick={addAdvertiser}>
          <Icon name="plus" /> New advertiser
        </Button>
      </Heading>
      <Notice tone="bad">{advertisers.error ?? users.error}</Notice>
      <Panel>
        <Table head={['Account', 'Who can sign in', '_Actions']}>
          {[{ id: null, name: 'Operators' }, ...(advertisers.data ?? [])].map(({ id, name }) => (
            <tr key={id}>
              <td class="wrap">
                <strong>{name}</strong>
              </td>
              <td>
                {people.get(id)?.map((user) => (
                  <div key={user.id} class="row">
                    {user.email}
                    <button
                      type="button"
                      class="link"
                      onClick={() =>
                        confirm(`Give ${user.email} a new password?`, 'Reset password', () =>
                          call('resetPassword', { id: user.id }).then(setIssued),
                        )
                      }
                    >
                      Reset password
                    </button>
                    <button
                      type="button"
                      class="link"
                      onClick={() =>
                        confirm(`Remove ${user.email}?`, 'Remove', () =>
                          call('deleteUser', { id: user.id }),
                        )
                      }
                    >
                      Remove
                    </button>
                  </div>
                )) ?? <span class="muted">Nobody yet</span>}
              </td>
              <td class="number">
                <Button kind="small" onClick={() => addPerson(id, name)}>
                  Add a person
                </Button>
              </td>
            </tr>
          ))}
        </Table>
      </Panel>
      {dialog}
      {issued && (
        <SecretDialog
          title={`Password for ${issued.email}`}
          secret={issued.password}
          onClose={() => setIssued(undefined)}
        />
      )}
    </>
  );
}
