// The car that this browser keeps. The toll and driver pages of the same origin attest as it.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { CAR_DOCUMENT, type CarView } from '../../../apps/attest/car.ts';
import { createInvitation, joinableAt } from '../../../apps/attest/issuer.ts';
import { InvitationCode, type IssuerStatus } from '../../../protocol/attest/messages.ts';
import { Button, Dialog, Field, Notice } from '../shared/controls.tsx';
import { type Loaded, useAction } from '../shared/hooks.ts';
import { Panel } from '../shared/layout.tsx';
import { browserShelf } from '../shared/shelf.ts';
import { car, IS_OWN_ISSUER, operatorWith, server } from './session.ts';

interface JoinProps {
  /** Null if the server runs no issuer. */
  status: IssuerStatus | null | undefined;
  code: string;
  token: string;
}

function JoinForm({ status, token, ...link }: JoinProps): VNode {
  const [code, setCode] = useState(link.code);
  const action = useAction();
  const join = async (): Promise<void> => {
    const typed = code.trim().toLowerCase();
    const invitation = typed || !token ? typed : await createInvitation(operatorWith(token));
    if (!InvitationCode.safeParse(invitation).success)
      throw new Error('an invitation code has 32 hex digits');
    await car.join(joinableAt(server, invitation), status?.issuer);
  };
  return (
    <Panel title={IS_OWN_ISSUER ? 'Join this issuer' : `Join the issuer at ${server.url}`}>
      <form
        class="body stack"
        onSubmit={(event) => {
          event.preventDefault();
          action.run(join);
        }}
      >
        <p class="muted">
          The issuer certifies your car once. After that the car can prove that it is certified,
          without saying which car it is, even to the issuer.
        </p>
        <Field
          label="Invitation code"
          value={code}
          onChange={setCode}
          autocomplete="off"
          hint={
            token
              ? 'You have the operator’s token, so you can leave this empty.'
              : 'The issuer’s operator gives you one.'
          }
        />
        <Notice tone="bad">{action.error}</Notice>
        <button type="submit" class="button primary" disabled={action.busy || !status}>
          {action.busy ? 'Joining…' : 'Join'}
        </button>
      </form>
    </Panel>
  );
}

function IssuerForm(): VNode {
  const [address, setAddress] = useState('');
  const open = (event: Event): void => {
    event.preventDefault();
    location.search = String(new URLSearchParams({ issuer: address }));
  };
  return (
    <Panel title="Choose your issuer">
      <form class="body stack" onSubmit={open}>
        <Field
          label="Issuer’s address"
          type="url"
          required
          value={address}
          onChange={setAddress}
          hint={`There is no issuer at ${server.url}. Its operator can tell you which one it admits.`}
        />
        <button type="submit" class="button primary">
          Continue
        </button>
      </form>
    </Panel>
  );
}

function Forget(): VNode {
  const [isAsking, setAsking] = useState(false);
  const forget = (): Promise<void> =>
    browserShelf.lock(CAR_DOCUMENT, () => browserShelf.put(CAR_DOCUMENT, null));
  return (
    <>
      <Button onClick={() => setAsking(true)}>Remove this car</Button>
      {isAsking && (
        <Dialog
          title="Remove this car?"
          confirm="Remove"
          onConfirm={forget}
          onClose={() => setAsking(false)}
        >
          <p>Its keys are erased from this browser. To join again you need a new invitation.</p>
        </Dialog>
      )}
    </>
  );
}

function Membership({ view }: { view: CarView }): VNode {
  return (
    <Panel title="Your car">
      <div class="body stack">
        {view.stopped ? (
          <Notice tone="bad">
            The issuer listed one of its pseudonyms, so its TPM has stopped for good.
          </Notice>
        ) : (
          <Notice tone="good">
            It is certified. Toll and ride pages on this site can now attest as it.
          </Notice>
        )}
        <dl class="facts">
          <dt>Vehicle id</dt>
          <dd>
            <code>{view.vehicle}</code>
            <small>Only the issuer knows it. No attestation shows it.</small>
          </dd>
          <dt>Issuer id</dt>
          <dd>
            <code>{view.issuer}</code>
            <small>
              Check that others have the same. An issuer with a key for each car could tell them
              apart.
            </small>
          </dd>
        </dl>
        {!view.stopped && (
          <a class="button primary" href="#road">
            Take it on the road
          </a>
        )}
        <Forget />
      </div>
    </Panel>
  );
}

export function CarTab({ own, ...join }: JoinProps & { own: Loaded<CarView | null> }): VNode {
  const isElsewhere = own.data && join.status && own.data.issuer !== join.status.issuer;
  return (
    <>
      <Notice tone="bad">{own.error}</Notice>
      {own.error && <Forget />}
      {own.data && <Membership view={own.data} />}
      {isElsewhere && (
        <Notice tone="warn">
          Your car has joined another issuer. If it joins this one, it leaves that one.
        </Notice>
      )}
      {join.status === null && !own.data?.stopped && <IssuerForm />}
      {join.status !== null && (own.data === null || (isElsewhere && !own.data?.stopped)) && (
        <JoinForm {...join} />
      )}
      <small>
        Unaudited research cryptography, with a software TPM. Not for road safety use.{' '}
        <a href="#limits">Read the limits.</a>
      </small>
    </>
  );
}
