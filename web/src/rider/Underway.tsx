// A ride in hand, from the search to the last payment.
import type { VNode } from 'preact';
import type { Rider, RiderRide } from '../../../apps/ride/rider.ts';
import { BandBadge, Card, Code, distance, type Money } from '../ride/parts.tsx';
import { useDoing } from '../ride/useApp.ts';
import { PayBill } from '../shared/cash/PayBill.tsx';
import { Button, Notice } from '../shared/controls.tsx';

const TITLES: Record<RiderRide['step'], string> = {
  searching: 'Asking nearby drivers',
  picking: 'Asking nearby drivers',
  calling: 'Calling the nearest driver',
  greeting: 'Checking the driver',
  agreeing: 'Agreeing the fare',
  fee: 'A driver is ready',
  booking: 'Booking',
  boarding: 'Your driver is on the way',
  riding: 'On your way',
  rest: 'You have arrived',
  receipt: 'Waiting for your receipt',
};

export function Underway(props: {
  rider: Rider;
  ride: RiderRide;
  money: Money;
  onBoard(): void;
}): VNode {
  const { rider, ride, money } = props;
  const { step, trip, driver, code, due } = ride;
  const { on, busy, error } = useDoing(rider);
  const lead: Partial<Record<RiderRide['step'], string>> = {
    searching: 'Their distances come back encrypted to this device.',
    calling: 'No driver knows where you are yet.',
    fee: `About ${distance(driver?.metres ?? 0)} away. The booking fee is part of the fare.`,
    boarding: 'Get in only if the driver’s screen shows this code.',
    riding: `${distance(trip.metres)} by road.`,
    rest: `You paid ${money(trip.fee)} on booking.`,
  };
  const isAboard = step === 'riding' || step === 'rest' || step === 'receipt';
  const isBooked = step === 'booking' || step === 'boarding';
  const leave = async (): Promise<void> => {
    if (!isAboard || confirm('End this ride without a receipt?')) await rider.cancel();
  };
  return (
    <Card
      title={TITLES[step]}
      lead={lead[step]}
      aside={money(trip.fare)}
      waiting={!due && !code && step !== 'riding'}
    >
      {driver && (
        <div class="row">
          <span class="plate">{driver.car.plate}</span>
          <span class="wrap">{driver.car.vehicle}</span>
          <BandBadge band={driver.band} />
        </div>
      )}
      {code && <Code digits={code} />}
      {due && (
        <PayBill
          key={due.bill}
          bill={due.bill}
          onPaid={(payment) => rider.pay(due.bill, payment)}
        />
      )}
      <Notice tone="bad">{error}</Notice>
      {code && (
        <Button
          kind="primary"
          disabled={busy}
          onClick={on(() => rider.board().then(props.onBoard))}
        >
          The codes match
        </Button>
      )}
      <Button kind="danger" disabled={busy} onClick={on(leave)}>
        {isAboard ? 'End the ride' : isBooked ? 'Cancel and lose the fee' : 'Cancel'}
      </Button>
    </Card>
  );
}
