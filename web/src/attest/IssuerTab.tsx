// What the issuer publishes, and what its operator can do from a browser.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { createInvitation } from '../../../apps/attest/issuer.ts';
import type { IssuerStatus } from '../../../protocol/attest/messages.ts';
import { Button, Field, Notice } from '../shared/controls.tsx';
import { useAction } from '../shared/hooks.ts';
import { Panel } from '../shared/layout.tsx';
import { IS_OWN_ISSUER, operatorWith } from './session.ts';

export function IssuerTab({
  status,
  token,
  onToken,
}: {
  status: IssuerStatus | undefined;
  token: string;
  onToken(token: string): void;
}): VNode {
  const [code, setCode] = useState('');
  const action = useAction();
  const invite = async (): Promise<void> => setCode(await createInvitation(operatorWith(token)));
  return (
    <>
      {status && (
        <Panel title="This issuer">
          <dl class="body facts">
            <dt>Issuer id</dt>
            <dd>
              <code>{status.issuer}</code>
            </dd>
            <dt>Revocation list</dt>
            <dd>{status.serial === 0 ? 'Nothing has been revoked' : `Number ${status.serial}`}</dd>
            <dt>Services</dt>
            {status.services.map(({ name, epochSeconds }) => (
              <dd key={name} class="wrap">
                “{name}”, with new pseudonyms every {epochSeconds} s
              </dd>
            ))}
          </dl>
        </Panel>
      )}
      {IS_OWN_ISSUER && (
        <Panel title="For its operator">
          <div class="body stack">
            <Field
              label="Operator’s token"
              type="password"
              autocomplete="off"
              value={token}
              onChange={(text) => onToken(text.trim())}
              hint="It is “admin” in keys.json. This page forgets it when it closes."
            />
            <Notice tone="bad">{action.error}</Notice>
            <Button disabled={!token || action.busy} onClick={() => action.run(invite)}>
              Invite a car
            </Button>
            {code && (
              <Notice tone="good">
                This link enrols one car within seven days:{' '}
                <code>{`${location.origin}${location.pathname}#code=${code}`}</code>
              </Notice>
            )}
          </div>
        </Panel>
      )}
    </>
  );
}
