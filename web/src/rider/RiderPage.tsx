import type { VNode } from 'preact';
import type { Rider } from '../../../apps/ride/rider.ts';
import { PastRides } from '../ride/PastRides.tsx';
import { AccountPanels, Card, moneyIn } from '../ride/parts.tsx';
import { sentence, useApp, useDoing } from '../ride/useApp.ts';
import { Button, Notice } from '../shared/controls.tsx';
import { PhoneShell, type Tab } from '../shared/phone.tsx';
import { useSaved } from '../shared/shelf.ts';
import { usePurse } from './Purse.tsx';
import { RideTab } from './RideTab.tsx';

export function RiderPage({ rider }: { rider: Rider }): VNode {
  const { service, trouble, held } = useApp(rider);
  const { data: view, error } = useSaved(() => rider.view());
  const purse = usePurse(service && (service.terms.bank ?? location.origin));
  const doing = useDoing(rider);
  const money = moneyIn(purse.view?.currency);

  const tabs: Tab[] =
    service && view?.account
      ? [
          {
            id: 'ride',
            label: 'Ride',
            icon: 'pin',
            view: () => (
              <RideTab key={service.terms.city} {...{ rider, service, view, purse, money }} />
            ),
          },
          {
            id: 'rides',
            label: 'Past rides',
            icon: 'clock',
            view: () => <PastRides app={rider} money={money} isAnonymous={view.ride !== null} />,
          },
          {
            id: 'account',
            label: 'Account',
            icon: 'key',
            view: () => <AccountPanels app={rider} view={view} />,
          },
        ]
      : [];
  return (
    <PhoneShell
      name="Ride"
      status={
        purse.view && (
          <a class="button small" href="/wallet/" aria-label={`Wallet: ${money(purse.view.cash)}`}>
            {money(purse.view.cash)}
          </a>
        )
      }
      tabs={tabs}
    >
      <Notice tone="warn">{error ?? trouble ?? (held && sentence(held.message))}</Notice>
      {!service && !trouble && <Card waiting title="Loading the map" />}
      {service && view && !view.account && (
        <Card
          title={`Rides in ${service.city.info().name}`}
          lead="The operator finds you the nearest driver without seeing where either of you is. It learns your zone. Only your driver learns your pickup and destination."
        >
          <Notice tone="bad">{doing.error}</Notice>
          <Button kind="primary" disabled={doing.busy} onClick={doing.on(rider.join)}>
            Start riding
          </Button>
        </Card>
      )}
    </PhoneShell>
  );
}
