// How the last ride ended.
import type { VNode } from 'preact';
import type { MemberActions, Outcome } from '../../../apps/ride/app.ts';
import { otherRole } from '../../../protocol/ride/terms.ts';
import { Button, Notice } from '../shared/controls.tsx';
import { useSaved } from '../shared/shelf.ts';
import { starsOf } from './PastRides.tsx';
import { Card, type Money, Stars } from './parts.tsx';
import { sentence, useDoing } from './useApp.ts';

export function Ending(props: {
  app: MemberActions;

  outcome: Outcome;
  money: Money;
}): VNode {
  const { app, outcome, money } = props;
  const { on, error } = useDoing(app);
  const { data: ride } = useSaved(
    async () => (await app.rides()).find(({ id }) => id === outcome.record),
    `${outcome.record}`,
  );
  const other = otherRole(app.role);
  const title = {
    paid: 'Paid in full',
    no_driver: 'No driver is free',
    cancelled: 'Cancelled',
    left: `The ${other} has left`,
    failed: 'That did not work',
  }[outcome.kind];
  const isPaid = outcome.kind === 'paid';
  const stars = ride && starsOf(ride);
  const ask = stars
    ? 'Your rating is sent tomorrow, so that it hides today’s ride.'
    : `How was your ${other}?`;
  return (
    <Card
      title={title}
      lead={isPaid ? ask : sentence(outcome.detail)}
      aside={isPaid && ride && money(ride.fare)}
    >
      {isPaid && ride && (
        <Stars given={stars} onRate={(given) => on(() => app.rate(ride.id, given))()} />
      )}
      {!isPaid && ride?.fee && (
        <p>
          You paid the booking fee. You can report this under <a href="#rides">Past rides</a>.
        </p>
      )}
      <Notice tone="bad">{error}</Notice>
      <Button kind="primary" onClick={on(app.dismiss)}>
        Done
      </Button>
    </Card>
  );
}
