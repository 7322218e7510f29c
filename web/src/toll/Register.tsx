import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { WalletView } from '../../../apps/toll/wallet.ts';
import { MAX_BACKUP_BYTES } from '../../../apps/toll/wallet-state.ts';
import { Field, Notice } from '../shared/controls.tsx';
import { FileButton } from '../shared/files.tsx';
import { useAction } from '../shared/hooks.ts';
import { Panel } from '../shared/layout.tsx';
import type { Screen } from './App.tsx';

export function SpotWarning({ view }: { view: WalletView }): VNode {
  return (
    <Notice tone="warn">
      {view.keys.some(({ terms, refund }) => terms.scheme === 'spot' && !refund) &&
        'This operator knows whose each token is. It can record where and when its gantries hear you.'}
    </Notice>
  );
}

export function Register({ view, info, act }: Screen): VNode {
  const [plate, setPlate] = useState('');
  const [code, setCode] = useState('');
  const action = useAction();
  const needsCode = info.registration === 'invitation';
  const isBlind = view.keys.every(({ terms }) => terms.scheme !== 'spot');
  const submit = (event: Event): void => {
    event.preventDefault();
    action.run(() => act((wallet) => wallet.register(plate, code.trim() || undefined)));
  };
  return (
    <>
      <div class="stack welcome">
        <h1>{isBlind ? 'Pay for the road, and leave no trail' : 'Pay for the time you drive'}</h1>
        <p class="muted">
          You get tokens for the month, and your car broadcasts one at a time as you drive. At the
          month’s end you hand back the rest.{' '}
          {isBlind && 'The operator learns how many you used, and not where or when.'}
        </p>
      </div>
      <SpotWarning view={view} />
      <Notice tone="info">
        {info.needsAttestation && (
          <>
            This operator allows one account for each vehicle. Before you buy tokens,{' '}
            <a href="/attest/">join your car</a> to its issuer.
          </>
        )}
      </Notice>
      <Panel title="Register your car">
        <form class="body stack" onSubmit={submit}>
          <Field
            label="Number plate"
            required
            autocomplete="off"
            value={plate}
            onChange={setPlate}
          />
          <Field
            label="Code from the operator"
            hint={needsCode ? 'It shows that the plate is yours.' : 'Only if you were given one.'}
            required={needsCode}
            autocomplete="off"
            value={code}
            onChange={setCode}
          />
          <Notice tone="bad">{action.error}</Notice>
          <button type="submit" class="button primary" disabled={action.busy}>
            Register
          </button>
        </form>
      </Panel>
      <FileButton
        label="Restore a backup"
        maxBytes={MAX_BACKUP_BYTES}
        onText={(text) => action.run(() => act(async (wallet) => wallet.restore(await text)))}
      />
      <small>
        A restored wallet counts one token as used for each slot since its backup. Stop using the
        old one first.
      </small>
    </>
  );
}
