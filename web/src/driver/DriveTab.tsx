// The map, with the session, the offer or the ride in hand below it.
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Driver, DriverView } from '../../../apps/ride/driver.ts';
import type { Service } from '../../../apps/ride/operator.ts';
import { CityMap } from '../ride/CityMap.tsx';
import { Ending } from '../ride/Ending.tsx';
import { BandBadge, Card, Code, distance, type Money } from '../ride/parts.tsx';
import { useDoing } from '../ride/useApp.ts';
import { Button, Notice } from '../shared/controls.tsx';
import type { Following } from './useDevice.ts';

interface Props {
  driver: Driver;
  service: Service;
  view: DriverView;
  money: Money;
  following: Following;
}

export function DriveTab({ driver, service, view, money, following }: Props): VNode {
  const { city } = service;
  const { online, position, cell, offer, ride, outcome } = view;
  const { on, busy, error } = useDoing(driver);
  const car = useMemo(() => {
    try {
      return position ? city.locate(position.lon, position.lat).junction : undefined;
    } catch {
      // She was last seen on another map.
      return undefined;
    }
  }, [city, position?.lon, position?.lat]);
  const place = async (lon: number, lat: number): Promise<void> => {
    await driver.moveTo(lon, lat);
    following.set(false);
  };

  function card(): VNode {
    if (ride) return <Job driver={driver} ride={ride} money={money} />;
    if (offer) return <Offer driver={driver} offer={offer} />;
    if (outcome) return <Ending app={driver} outcome={outcome} money={money} />;
    return (
      <Card
        title={!online ? 'You are offline' : cell === null ? 'Going online' : 'Waiting for riders'}
        lead={
          online
            ? 'Riders can learn only the shaded cell. It follows you once a minute.'
            : 'Your position stays on this device.'
        }
        waiting={online}
      >
        <div class="actions">
          <Button onClick={() => following.set(!following.isOn)}>
            {following.isOn ? 'Stop following' : 'Use my location'}
          </Button>
          <Button
            kind={online ? '' : 'primary'}
            disabled={busy || car === undefined}
            onClick={on(() => driver.setOnline(!online))}
          >
            {online ? 'Go offline' : 'Go online'}
          </Button>
        </div>
      </Card>
    );
  }

  return (
    <>
      <CityMap
        city={city}
        car={ride?.step === 'riding' && !following.isOn ? undefined : car}
        isFetching={ride?.step === 'fee' || ride?.step === 'boarding'}
        cell={cell ?? undefined}
        pickup={ride?.trip?.pickup}
        destination={ride?.trip?.destination}
        hint={car === undefined ? 'Tap where you are' : undefined}
        onTap={
          following.isOn && !following.problem
            ? undefined
            : (lon, lat) => on(() => place(lon, lat))()
        }
      />
      <Notice tone="bad">{error ?? following.problem}</Notice>
      {card()}
    </>
  );
}

function Offer({
  driver,
  offer,
}: {
  driver: Driver;
  offer: NonNullable<DriverView['offer']>;
}): VNode {
  const { on, busy, error } = useDoing(driver);
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    navigator.vibrate?.(300);
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const isDecided = busy || offer.accepted;
  return (
    <Card
      title="A rider picked you"
      lead="You see the trip once you accept."
      aside={`${Math.max(0, Math.ceil((offer.until - now) / 1000))} s`}
    >
      <div>
        <BandBadge band={offer.band} />
      </div>
      <Notice tone="bad">{error}</Notice>
      <div class="actions">
        <Button disabled={isDecided} onClick={on(driver.decline)}>
          Decline
        </Button>
        <Button kind="primary" disabled={isDecided} onClick={on(driver.accept)}>
          Accept
        </Button>
      </div>
    </Card>
  );
}

function Job(props: {
  driver: Driver;
  ride: NonNullable<DriverView['ride']>;
  money: Money;
}): VNode {
  const { driver, money } = props;
  const { step, trip, code } = props.ride;
  const { on, busy, error } = useDoing(driver);
  const checking = ['Checking the rider'];
  const [title = '', lead] = {
    key: checking,
    greeting: checking,
    trip: checking,
    fee: ['Waiting for the booking fee', trip && `${distance(trip.metres)} from A to B.`],
    boarding: ['Drive to the pickup', 'The booking fee is paid. Show the rider this code.'],
    riding: ['Drive to the destination', 'The rider has confirmed the code.'],
    rest: ['Waiting for the fare', trip && `${money(trip.fare - trip.fee)} is still due.`],
  }[step];
  const isPaidFor = step === 'boarding' || step === 'riding' || step === 'rest';
  const leave = async (): Promise<void> => {
    if (!isPaidFor || confirm('The rider has paid the booking fee. End this ride?'))
      await driver.cancel();
  };
  return (
    <Card
      title={title ?? ''}
      lead={lead}
      aside={trip && money(trip.fare)}
      waiting={!code && step !== 'riding'}
    >
      {code && <Code digits={code} />}
      <Notice tone="bad">{error}</Notice>
      {step === 'riding' && (
        <Button kind="primary" disabled={busy} onClick={on(driver.finish)}>
          We have arrived
        </Button>
      )}
      <Button kind="danger" disabled={busy} onClick={on(leave)}>
        Cancel
      </Button>
    </Card>
  );
}
