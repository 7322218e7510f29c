import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Overview } from '../../../protocol/toll/operator.ts';
import { TOLL_ROUTES } from '../../../protocol/toll/routes.ts';
import { Button, Field, Notice, ThemeSwitch } from '../shared/controls.tsx';
import { useAction, useLoad } from '../shared/hooks.ts';
import { Brand, type Link, Shell } from '../shared/layout.tsx';
import { hasToken, operator, setToken } from './api.ts';
import { Cases } from './Cases.tsx';
import { Summary } from './Summary.tsx';

const REFRESH_MS = 3000;
const MAX_OVERVIEW_BYTES = 16 * 2 ** 20;

export function App(): VNode {
  const [isSignedIn, setSignedIn] = useState(hasToken());
  const signIn = (token: string | null): void => {
    setToken(token);
    setSignedIn(token !== null);
  };
  return isSignedIn ? <Desk onSignOut={() => signIn(null)} /> : <SignIn onToken={signIn} />;
}

function SignIn({ onToken }: { onToken(token: string): void }): VNode {
  const [typed, setTyped] = useState('');
  const action = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    const token = typed.replace(/[^\w-]/g, '');
    action.run(async () => {
      await operator(token).get(TOLL_ROUTES.overview, Overview, MAX_OVERVIEW_BYTES);
      onToken(token);
    });
  };
  return (
    <main class="door">
      <Brand name="Toll operator" />
      <form class="panel stack" onSubmit={submit}>
        <Field
          label="Operator’s token"
          hint="It is “admin” in the network’s keys.json."
          type="password"
          required
          value={typed}
          onChange={setTyped}
        />
        <Notice tone="bad">{action.error}</Notice>
        <button type="submit" class="button primary" disabled={action.busy}>
          Sign in
        </button>
      </form>
    </main>
  );
}

function Desk({ onSignOut }: { onSignOut(): void }): VNode {
  const load = (): Promise<Overview> =>
    operator().get(TOLL_ROUTES.overview, Overview, MAX_OVERVIEW_BYTES);
  const { data, error, reload } = useLoad(load, '', REFRESH_MS);
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const isCases = hash === '#cases';
  const waiting = (data?.cases.review ?? 0) + (data?.cases.disputed ?? 0);
  const links: Link[] = [
    { href: '#overview', label: 'Overview', icon: 'chart', current: !isCases },
    { href: '#cases', label: 'Cases', icon: 'flag', current: isCases, count: waiting },
  ];
  const footer = (
    <div class="row apart">
      <Button kind="small" onClick={onSignOut}>
        Sign out
      </Button>
      <ThemeSwitch />
    </div>
  );
  const View = isCases ? Cases : Summary;
  return (
    <Shell name={data?.name ?? 'Tolls'} links={links} footer={footer}>
      <Notice tone="bad">{error}</Notice>
      {data && <View overview={data} onChange={reload} />}
    </Shell>
  );
}
