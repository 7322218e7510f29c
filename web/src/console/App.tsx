// Signs in, then shows the screen that the address names.

import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Session } from '../../../protocol/console/accounts.ts';
import { DemoNetwork } from '../../../protocol/network.ts';
import { plural } from '../../../protocol/plural.ts';
import { ROUTES } from '../../../protocol/routes.ts';
import { DAY_MS } from '../../../protocol/time.ts';
import { Button, Notice, ThemeSwitch } from '../shared/controls.tsx';
import { useLoad } from '../shared/hooks.ts';
import type { IconName } from '../shared/Icon.tsx';
import { Empty, Shell } from '../shared/layout.tsx';
import { Account } from './Account.tsx';
import { Activity } from './Activity.tsx';
import { call, SIGNED_OUT, setToken } from './api.ts';
import { EditAd, NewAd } from './campaigns/AdEditor.tsx';
import { Campaign } from './campaigns/Campaign.tsx';
import { Campaigns } from './campaigns/Campaigns.tsx';
import { InvoicePage, Invoices } from './Invoices.tsx';
import { Import } from './import/Import.tsx';
import { Advertisers } from './operator/Advertisers.tsx';
import { Network } from './operator/Network.tsx';
import { Review } from './operator/Review.tsx';
import { Report } from './report/Report.tsx';
import { SignIn } from './SignIn.tsx';
import { ConsoleContext, moneyIn } from './session.ts';

interface Section {
  path: string;
  label: string;
  icon: IconName;
  operator?: boolean;
  /** Gets the rest of the address, split at slashes. */
  screen(id?: string, ad?: string): VNode;
}

const SECTIONS: Section[] = [
  { path: 'report', label: 'Report', icon: 'chart', screen: (id) => <Report campaign={id} /> },
  {
    path: 'campaigns',
    label: 'Campaigns',
    icon: 'flag',
    screen(id, ad) {
      if (id === 'new' || ad === 'new') return <NewAd campaign={ad && id} />;
      if (ad) return <EditAd id={ad} />;
      return id ? <Campaign id={id} /> : <Campaigns />;
    },
  },
  { path: 'import', label: 'Import', icon: 'upload', screen: () => <Import /> },
  { path: 'review', label: 'Review', icon: 'check', operator: true, screen: () => <Review /> },
  {
    path: 'invoices',
    label: 'Invoices',
    icon: 'receipt',
    screen: (id) => (id ? <InvoicePage id={id} /> : <Invoices />),
  },
  {
    path: 'advertisers',
    label: 'Advertisers',
    icon: 'people',
    operator: true,
    screen: () => <Advertisers />,
  },
  { path: 'network', label: 'Network', icon: 'shield', operator: true, screen: () => <Network /> },
  { path: 'activity', label: 'Activity', icon: 'clock', screen: () => <Activity /> },
  { path: 'account', label: 'Account', icon: 'key', screen: () => <Account /> },
];

export function App(): VNode | null {
  const [session, setSession] = useState<Session | null>();
  useEffect(() => {
    const signedOut = (): void => {
      setToken(null);
      setSession(null);
    };
    addEventListener(SIGNED_OUT, signedOut);
    call('getSession', {}).then(setSession, () => setSession(null));
    return () => removeEventListener(SIGNED_OUT, signedOut);
  }, []);
  if (session === undefined) return null;
  return session ? <SignedIn first={session} /> : <SignIn onSignedIn={setSession} />;
}

function SignedIn({ first }: { first: Session }): VNode {
  const hash = useHash();
  const isOperator = first.advertiser === null;
  const demo = useLoad(readDemo, 'demo').data;
  const refreshMs = demo ? 1500 : 15_000;
  const live = useLoad(
    async () => ({
      session: await call('getSession', {}),
      pending: isOperator ? (await call('listAds', { review: 'pending', limit: 1 })).total : 0,
    }),
    hash,
    4 * refreshMs,
  );
  const session = live.data?.session ?? first;

  const [, path, ...rest] = hash.split('/');
  const sections = SECTIONS.filter(({ operator }) => isOperator || !operator);
  const section = path ? sections.find((one) => one.path === path) : sections[0];
  const links = sections.map((one) => ({
    ...one,
    href: `#/${one.path}`,
    current: one === section,
    count: one.path === 'review' ? live.data?.pending : 0,
  }));
  const signOut = (): void =>
    void call('signOut', {}).finally(() => dispatchEvent(new Event(SIGNED_OUT)));
  const footer = (
    <>
      <p>
        <strong>{session.advertiser?.name ?? 'Operator'}</strong>
        <br />
        <small>{session.email}</small>
      </p>
      <div class="row">
        <Button kind="small" onClick={signOut}>
          Sign out
        </Button>
        <ThemeSwitch />
      </div>
    </>
  );
  const money = moneyIn(session.network.currency);

  return (
    <ConsoleContext.Provider
      value={{ ...session, isOperator, refreshMs, money, refresh: live.reload }}
    >
      <Shell name={session.network.name} links={links} footer={footer}>
        {demo && <DemoBanner {...demo} />}
        <div class="screen" key={hash}>
          {section?.screen(...rest) ?? <Empty icon="info" title="There is no such page" />}
        </div>
      </Shell>
    </ConsoleContext.Provider>
  );
}

function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const changed = (): void => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    addEventListener('hashchange', changed);
    return () => removeEventListener('hashchange', changed);
  }, []);
  return hash;
}

async function readDemo(): Promise<DemoNetwork | null> {
  const response = await fetch(ROUTES.demo);
  return response.ok ? DemoNetwork.parse(await response.json()) : null;
}

function DemoBanner({ pins, clock: { speed } }: DemoNetwork): VNode {
  const clock =
    speed > 0
      ? `a day lasts ${plural(Math.round(DAY_MS / speed / 1000), 'second')}`
      : 'the clock is set by hand';
  return (
    <Notice tone="warn">
      <strong>This is a demo.</strong> Its batch minimum and its clock are not those of a real
      network: totals open from {plural(pins.floors.minBatch, 'ballot')}, and {clock}. A real
      network waits for about a thousand, so that no one person shows.
    </Notice>
  );
}
