import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { WalletView } from '../../../apps/toll/wallet.ts';
import type { Statement, TollInfo } from '../../../protocol/toll/driver.ts';
import { Badge, Notice } from '../shared/controls.tsx';
import { useLoad } from '../shared/hooks.ts';
import { KeysPanel } from '../shared/KeysPanel.tsx';
import { PhoneShell, type Tab } from '../shared/phone.tsx';
import { useSaved } from '../shared/shelf.ts';
import { Account } from './Account.tsx';
import type { Car } from './car.ts';
import { Drive } from './Drive.tsx';
import { Register } from './Register.tsx';
import { Settings } from './Settings.tsx';
import { Tokens } from './Tokens.tsx';
import { useTrips } from './trip.ts';

/** What each tab is given. `statement` is missing until it has been asked for. */
export interface Screen {
  car: Car;
  view: WalletView;
  info: TollInfo;
  statement: Statement | undefined;
  ask(): void;
  /** Does something with the wallet, and then asks for the statement again. */
  act: Car['onTime'];
}

export function App({ car }: { car: Car }): VNode {
  const trips = useTrips(car);
  const isDriving = trips.trip?.isRunning;
  const saved = useSaved(() => car.wallet.view());
  const plate = saved.data?.plate;
  const online = useLoad(() => car.onTime((wallet) => wallet.refresh()).finally(saved.reload), '');
  // Only when the driver asks: naming the account at each start would say when the driver travels.
  const [asked, setAsked] = useState(0);
  const ask = (): void => setAsked((times) => times + 1);
  const account = useLoad(
    async () => (asked > 0 && plate ? car.onTime((wallet) => wallet.statement()) : undefined),
    `${asked} ${plate}`,
  );
  const view = saved.data;
  const act: Screen['act'] = (work) => car.onTime(work).finally(ask);

  if (!view?.info || saved.error) {
    return (
      <PhoneShell name="Tolls">
        <Notice tone="bad">{saved.error ?? online.error}</Notice>
        {saved.error && <KeysPanel directory={car.wallet.directory} />}
      </PhoneShell>
    );
  }
  const screen: Screen = { car, view, info: view.info, statement: account.data, ask, act };
  const tabs: Tab[] = [
    { id: 'tokens', label: 'Tokens', icon: 'wallet', view: () => <Tokens {...screen} /> },
    { id: 'drive', label: 'Drive', icon: 'car', view: () => <Drive {...screen} trips={trips} /> },
    { id: 'statement', label: 'Statement', icon: 'receipt', view: () => <Account {...screen} /> },
    { id: 'settings', label: 'Settings', icon: 'sliders', view: () => <Settings {...screen} /> },
  ];
  return (
    <PhoneShell
      name={view.info.name}
      status={plate && <Badge tone={isDriving ? 'good' : 'plain'}>{plate}</Badge>}
      tabs={plate ? tabs : []}
    >
      <Notice tone="warn">{account.error ?? online.error}</Notice>
      {!plate && <Register {...screen} />}
    </PhoneShell>
  );
}
