// Past rides: rating them, reporting a problem, and writing about a lost item.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { MemberActions } from '../../../apps/ride/app.ts';
import type { RideView } from '../../../apps/ride/history.ts';
import type { CaseView } from '../../../protocol/ride/claims.ts';
import type { Role } from '../../../protocol/ride/terms.ts';
import { dateOf, dayOf } from '../../../protocol/time.ts';
import { Badge, Button, Dialog, Field, Notice } from '../shared/controls.tsx';
import { useAction, useLoad } from '../shared/hooks.ts';
import { Empty, Panel } from '../shared/layout.tsx';
import { useSaved } from '../shared/shelf.ts';
import { distance, type Money, Stars } from './parts.tsx';
import { sentence } from './useApp.ts';

const REFRESH_MS = 20_000;
const PAGE = 20;

interface Props {
  app: MemberActions;
  money: Money;
  /** A ride or a session is in hand, which a call in the account's name could be tied to. */
  isAnonymous: boolean;
}

export function PastRides(props: Props): VNode {
  const { app, isAnonymous } = props;
  const [shown, setShown] = useState(PAGE);
  const { data: rides } = useSaved(() => app.rides());
  // Asking in the account's name just after a ride would tell the operator whose ride it was.
  const isQuiet = !isAnonymous && rides?.every(({ day }) => day < dayOf(Date.now()));
  const synced = useLoad(async () => isQuiet && app.refresh(), `${isQuiet}`, REFRESH_MS);
  const asked = useAction();
  const hasOlder = rides?.some(({ day }) => day < dayOf(Date.now()));
  return (
    <>
      <Notice tone="warn">{synced.error ?? asked.error}</Notice>
      {hasOlder && !isQuiet && (
        <Notice tone="info">
          Messages about earlier rides are on hold. Asking for them names you, and its timing could
          tie you to today’s ride.{' '}
          <Button kind="small" disabled={asked.busy} onClick={() => asked.run(app.refresh)}>
            Send and fetch now
          </Button>
        </Notice>
      )}
      {rides?.length === 0 && (
        <Panel>
          <Empty icon="clock" title="No rides yet">
            They are kept on this device, with no times and no places.
          </Empty>
        </Panel>
      )}
      {rides?.slice(0, shown).map((ride) => (
        <Ride key={ride.id} {...props} ride={ride} onChange={synced.reload} />
      ))}
      {rides && rides.length > shown && (
        <Button onClick={() => setShown(shown + PAGE)}>Earlier rides</Button>
      )}
    </>
  );
}

export function starsOf({ claims }: RideView): number | undefined {
  return claims.flatMap(({ claim }) => (claim.purpose === 'rating' ? claim.stars : []))[0];
}

interface Question {
  title: string;
  hint: string;
  send(text: string): Promise<void>;
}

function Ride({ app, money, ride, onChange }: Props & { ride: RideView; onChange(): void }): VNode {
  const { id, claims, cases, mailbox } = ride;
  const action = useAction();
  const [question, setQuestion] = useState<Question | null>(null);
  const has = (purpose: string): boolean => claims.some(({ claim }) => claim.purpose === purpose);
  const act = (work: () => Promise<void>): void => action.run(() => work().then(onChange));
  const waits = ride.day >= dayOf(Date.now()) ? 'tomorrow' : 'at the next contact';
  const told = 'The operator learns who rode with whom, the day and the fare.';

  return (
    <Panel>
      <div class="body stack">
        <div class="card-head">
          <div>
            <h2>
              {dateOf(ride.day)} · {distance(ride.metres)}
            </h2>
            {ride.car && <p class="muted wrap">{`${ride.car.plate} · ${ride.car.vehicle}`}</p>}
          </div>
          <strong class="amount">{money(ride.fare)}</strong>
        </div>
        <div class="row apart">
          <Stars given={starsOf(ride)} onRate={(stars) => act(() => app.rate(id, stars))} />
          <Badge tone={ride.receipt ? 'good' : 'plain'}>
            {ride.receipt ? 'Paid' : 'Not finished'}
          </Badge>
        </div>
        {claims.map(({ claim, sent, refused }) => (
          <small key={claim.purpose}>
            Your {NAMES[claim.purpose].toLowerCase()}{' '}
            {refused
              ? `was refused. ${sentence(refused)}`
              : sent
                ? 'was sent.'
                : `will be sent ${waits}.`}
          </small>
        ))}
        {cases
          .filter(({ kind }) => kind !== 'lost_item')
          .map((one) => (
            <CaseNotice
              key={one.id}
              of={one}
              side={app.role}
              onAnswer={() =>
                setQuestion({
                  title: 'Your side of it',
                  hint: 'The operator and the other side read this.',
                  send: (text) => app.respond(id, one.id, text),
                })
              }
            />
          ))}
        {mailbox.length > 0 && (
          <ul class="letters" aria-label="Lost item">
            {mailbox.map(({ mine, text, sent }, index) => (
              <li key={index} class={`${mine ? 'mine' : ''} ${sent ? '' : 'unsent'}`}>
                {text}
              </li>
            ))}
          </ul>
        )}
        <Notice tone="bad">{action.error}</Notice>
        <div class="row">
          <Button
            kind="small"
            onClick={() =>
              setQuestion({
                title: 'Lost item',
                hint: `${told} It cannot read your messages.`,
                send: (text) => app.write(id, text),
              })
            }
          >
            {mailbox.length > 0 ? 'Write again' : 'Lost item'}
          </Button>
          {!has('dispute') && (
            <Button
              kind="small"
              onClick={() =>
                setQuestion({
                  title: 'Report a problem',
                  hint: `${told} It and the other side read this.`,
                  send: (text) => app.dispute(id, text),
                })
              }
            >
              Report a problem
            </Button>
          )}
          {ride.fee && !ride.boarded && !has('no_show') && (
            <Button kind="small" onClick={() => act(() => app.reportNoShow(id))}>
              The driver never came
            </Button>
          )}
        </div>
      </div>
      {question && <Ask {...question} onSent={onChange} onClose={() => setQuestion(null)} />}
    </Panel>
  );
}

const NAMES = {
  rating: 'Rating',
  dispute: 'Report',
  no_show: 'No-show claim',
  lost_item: 'Lost-item request',
};
const STATES = {
  open: 'awaits a decision',
  upheld: 'was upheld',
  dismissed: 'was dismissed',
  refuted: 'failed, since the rider signed that she boarded',
};

function CaseNotice(props: { of: CaseView; side: Role; onAnswer(): void }): VNode {
  const { kind, openedBy, state, statement, response } = props.of;
  const isMine = openedBy === props.side;
  return (
    <Notice tone={state === 'open' ? 'warn' : 'plain'}>
      <strong>
        {isMine ? 'Your' : `The ${openedBy}’s`} {NAMES[kind].toLowerCase()} {STATES[state]}.
      </strong>
      {statement && <p>“{statement}”</p>}
      {response && <p>Answer: “{response}”</p>}
      {!isMine && state === 'open' && !response && (
        <p>
          <Button kind="small" onClick={props.onAnswer}>
            Answer
          </Button>
        </p>
      )}
    </Notice>
  );
}

function Ask({
  title,
  hint,
  send,
  onSent,
  onClose,
}: Question & { onSent(): void; onClose(): void }): VNode {
  const [text, setText] = useState('');
  return (
    <Dialog
      title={title}
      confirm="Send"
      onConfirm={() => send(text).then(onSent)}
      onClose={onClose}
    >
      <Field label="Message" hint={hint} required value={text} onChange={setText} />
    </Dialog>
  );
}
