// The map, with the quote or the ride in hand below it.
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Service } from '../../../apps/ride/operator.ts';
import type { Rider, RiderView } from '../../../apps/ride/rider.ts';
import { quote, type Trip } from '../../../apps/ride/trip.ts';
import { CityMap } from '../ride/CityMap.tsx';
import { Ending } from '../ride/Ending.tsx';
import { currentPosition } from '../ride/open.ts';
import { Card, distance, type Money } from '../ride/parts.tsx';
import { sentence, useDoing } from '../ride/useApp.ts';
import { Button, Notice } from '../shared/controls.tsx';
import { type Purse, TopUp } from './Purse.tsx';
import { Underway } from './Underway.tsx';

interface Props {
  rider: Rider;
  service: Service;
  view: RiderView;
  purse: Purse;
  money: Money;
}

/** The junctions chosen so far. They outlast a reload, but not the tab. */
function useDraft(city: string): [number[], (places: number[]) => void] {
  const name = `ride-draft-${city}`;
  const [places, setPlaces] = useState<number[]>(() =>
    JSON.parse(sessionStorage.getItem(name) ?? '[]'),
  );
  const keep = (chosen: number[]): void => {
    sessionStorage.setItem(name, JSON.stringify(chosen));
    setPlaces(chosen);
  };
  return [places, keep];
}

export function RideTab({ rider, service, view, purse, money }: Props): VNode {
  const { city } = service;
  const { ride, outcome } = view;
  const [places, setPlaces] = useDraft(service.terms.city);
  const { on, busy, error } = useDoing(rider);
  const [pickup, destination] = places;
  const quoted = useMemo((): Trip | string | null => {
    try {
      return pickup === undefined || destination === undefined
        ? null
        : quote(service, pickup, destination);
    } catch (refusal) {
      return sentence((refusal as Error).message);
    }
  }, [service, pickup, destination]);

  const choose = async (lon: number, lat: number): Promise<void> => {
    const { junction } = city.locate(lon, lat);
    setPlaces([...places.slice(0, 1), junction]);
  };
  const isPlanning = !ride && !outcome;
  const shown = ride?.trip ?? { pickup, destination };
  const hint = ['Tap your pickup', 'Tap your destination'][places.length];
  return (
    <>
      <CityMap
        city={city}
        pickup={shown.pickup}
        destination={shown.destination}
        cell={ride?.step === 'fee' || ride?.step === 'boarding' ? ride.driver?.cell : undefined}
        hint={isPlanning ? hint : undefined}
        onTap={isPlanning ? (lon, lat) => on(() => choose(lon, lat))() : undefined}
      />
      {ride && <Underway rider={rider} ride={ride} money={money} onBoard={() => setPlaces([])} />}
      {!ride && outcome && <Ending app={rider} outcome={outcome} money={money} />}
      {isPlanning && (typeof quoted === 'object' && quoted ? offer(quoted) : prompt(quoted))}
    </>
  );

  function prompt(problem: string | null): VNode {
    const locate = async (): Promise<void> => {
      const { longitude, latitude } = await currentPosition();
      await choose(longitude, latitude);
    };
    return (
      <Card
        title={pickup === undefined ? 'Where from?' : 'Where to?'}
        lead="The map, the route and the fare are worked out on this device."
      >
        <Notice tone="bad">{error ?? problem}</Notice>
        {pickup === undefined ? (
          <Button disabled={busy} onClick={on(locate)}>
            Use my location
          </Button>
        ) : (
          <Button onClick={() => setPlaces([])}>Start again</Button>
        )}
      </Card>
    );
  }

  function offer(trip: Trip): VNode {
    const lacking = trip.fare - (purse.isElsewhere ? 0 : (purse.view?.cash ?? 0));
    return (
      <Card
        title={`${distance(trip.metres)} by road`}
        lead={`${money(trip.fee)} on booking, the rest on arrival.`}
        aside={money(trip.fare)}
      >
        {lacking > 0 && <TopUp purse={purse} lacking={lacking} money={money} />}
        <Notice tone="bad">{error}</Notice>
        <div class="actions">
          <Button onClick={() => setPlaces([])}>Start again</Button>
          <Button
            kind="primary"
            disabled={busy || lacking > 0}
            onClick={on(() => rider.request(trip))}
          >
            Request ride
          </Button>
        </div>
      </Card>
    );
  }
}
