import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Till } from '../../../apps/cash/till.ts';
import type { Driver } from '../../../apps/ride/driver.ts';
import { PastRides } from '../ride/PastRides.tsx';
import { AccountPanels, Card, moneyIn } from '../ride/parts.tsx';
import { sentence, useApp, useDoing } from '../ride/useApp.ts';
import { Badge, Button, Field, Notice } from '../shared/controls.tsx';
import { PhoneShell, type Tab } from '../shared/phone.tsx';
import { useSaved } from '../shared/shelf.ts';
import { DriveTab } from './DriveTab.tsx';
import { Takings } from './Takings.tsx';
import { useFollowing, useScreenOn } from './useDevice.ts';

export function DriverPage({ driver, till }: { driver: Driver; till: Till }): VNode {
  const { service, trouble, held } = useApp(driver);
  const { data: view, error } = useSaved(() => driver.view());
  const { data: takings } = useSaved(() => till.view());
  const following = useFollowing(driver);
  const isWorking = Boolean(view?.online || view?.ride);
  useScreenOn(isWorking);
  const money = moneyIn(takings?.currency);

  const account = (): VNode | undefined => {
    const { up, down } = driver.operator.traffic;
    const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(2)} MB`;
    const car = view?.account?.car;
    const more: [string, string][] = [
      ['Car', `${car?.plate} · ${car?.vehicle}`],
      ['Data since this page opened', `${megabytes(down)} down, ${megabytes(up)} up`],
    ];
    return view && <AccountPanels app={driver} view={view} more={more} />;
  };
  const tabs: Tab[] =
    service && view?.account
      ? [
          {
            id: 'drive',
            label: 'Drive',
            icon: 'car',
            view: () => <DriveTab {...{ driver, service, view, money, following }} />,
          },
          {
            id: 'rides',
            label: 'Past rides',
            icon: 'clock',
            view: () => (
              <>
                {takings && <Takings till={till} view={takings} money={money} />}
                <PastRides app={driver} money={money} isAnonymous={isWorking} />
              </>
            ),
          },
          { id: 'account', label: 'Account', icon: 'key', view: account },
        ]
      : [];
  return (
    <PhoneShell
      name="Drive"
      status={
        view?.account && (
          <Badge tone={isWorking ? 'good' : 'plain'}>
            {view.ride ? 'On a ride' : view.online ? 'Online' : 'Offline'}
          </Badge>
        )
      }
      tabs={tabs}
    >
      <Notice tone="warn">{error ?? trouble}</Notice>
      {held && (
        <Notice tone="warn">
          {sentence(held.message)}{' '}
          {view?.account?.status === 'pending' && (
            <>
              Give the operator this id: <code>{view.account.key.slice(0, 12)}</code>
            </>
          )}
          {view?.account?.status === 'active' && <a href="/attest/">Set up this vehicle</a>}
        </Notice>
      )}
      {view?.offer && location.hash !== '' && location.hash !== '#drive' && (
        <Notice tone="info">
          <a href="#drive">A rider has picked you.</a>
        </Notice>
      )}
      {!service && !trouble && <Card waiting title="Loading the map" />}
      {service && view && !view.account && <Join driver={driver} city={service.city.info().name} />}
    </PhoneShell>
  );
}

function Join({ driver, city }: { driver: Driver; city: string }): VNode {
  const [plate, setPlate] = useState('');
  const [vehicle, setVehicle] = useState('');
  const { on, busy, error } = useDoing(driver);
  return (
    <Card
      title={`Drive in ${city}`}
      lead="The operator learns your zone, and not who you are while you are online. Riders can learn your grid cell, and never more until you accept."
    >
      <Field label="Plate" value={plate} onChange={setPlate} />
      <Field
        label="Vehicle"
        hint="What a rider should look for, such as a grey estate."
        value={vehicle}
        onChange={setVehicle}
      />
      <Notice tone="bad">{error}</Notice>
      <Button
        kind="primary"
        disabled={busy || !plate.trim() || !vehicle.trim()}
        onClick={on(() => driver.join({ plate, vehicle }))}
      >
        Enrol
      </Button>
    </Card>
  );
}
