import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Session } from '../../../protocol/console/accounts.ts';
import { Field, Notice } from '../shared/controls.tsx';
import { useAction } from '../shared/hooks.ts';
import { Brand } from '../shared/layout.tsx';
import { call, setToken } from './api.ts';

export function SignIn({ onSignedIn }: { onSignedIn(session: Session): void }): VNode {
  const [byToken, setByToken] = useState(false);
  const [email, setEmail] = useState('');
  const [secret, setSecret] = useState('');
  const action = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    setToken(byToken ? secret.replace(/[^\w-]/g, '') : null);
    action.run(async () =>
      onSignedIn(
        await (byToken ? call('getSession', {}) : call('signIn', { email, password: secret })),
      ),
    );
  };

  return (
    <main class="sign-in">
      <Brand name="Blindtab" />
      <form class="panel stack" onSubmit={submit}>
        <div>
          <h1>Sign in</h1>
          <p class="muted">Ads that pay without tracking.</p>
        </div>
        {!byToken && (
          <Field
            label="E-mail"
            type="email"
            autocomplete="username"
            required
            value={email}
            onChange={setEmail}
          />
        )}
        <Field
          label={byToken ? 'Token' : 'Password'}
          type="password"
          autocomplete={byToken ? 'off' : 'current-password'}
          required
          value={secret}
          onChange={setSecret}
        />
        <Notice tone="bad">{action.error}</Notice>
        <button type="submit" class="button primary" disabled={action.busy}>
          Sign in
        </button>
        <small>Lost your password? The network's operator can give you a new one.</small>
      </form>
      <button type="button" class="link" onClick={() => setByToken(!byToken)}>
        {byToken ? 'Use a password' : 'Use a token'}
      </button>
    </main>
  );
}
