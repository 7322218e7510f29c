import type { VNode } from 'preact';
import { MAX_TRACK_BYTES, readTrack } from '../../../apps/toll/track.ts';
import { toUtf8 } from '../../../protocol/bytes.ts';
import type { Position } from '../../../protocol/toll/terms.ts';
import { Badge, Button, Notice } from '../shared/controls.tsx';
import { count } from '../shared/figures.ts';
import { FileButton, saveFile } from '../shared/files.tsx';
import { useAction, useLoad } from '../shared/hooks.ts';
import { Icon } from '../shared/Icon.tsx';
import { Empty, Panel } from '../shared/layout.tsx';
import { money } from '../shared/toll/words.ts';
import type { Screen } from './App.tsx';
import type { Trip, Trips } from './trip.ts';

export function Drive({ car, view, info, trips }: Screen & { trips: Trips }): VNode {
  const { trip } = trips;
  const action = useAction();
  const radio = useLoad(() => car.transmit(), '');
  const sample = radio.data?.sampleTrack;
  const follow = (text: Promise<string> | string): void =>
    action.run(async () =>
      trips.followTrack(readTrack(toUtf8(await text), 'the track'), sample !== undefined),
    );
  const spent = view.keys.map(({ kid, used, terms }) => {
    const tokens = Math.max(0, used - (trip?.usedBefore.get(kid) ?? 0));
    return { tokens, cost: tokens * terms.price };
  });
  const total = (of: 'tokens' | 'cost'): number => spent.reduce((sum, one) => sum + one[of], 0);

  return (
    <>
      <Notice tone="warn">
        {radio.error
          ? `The transmitter does not answer. ${radio.error}.`
          : radio.data === null &&
            'No transmitter is set, so no gantry will hear you. See Settings.'}
      </Notice>
      {trip ? (
        <Panel title="This trip" actions={<TripBadge trip={trip} />}>
          <Trace trip={trip} />
          <div class="body pair">
            <p>
              <span class="figure">{count(total('tokens'))}</span>
              <small>
                {total('tokens') === 1 ? 'token' : 'tokens'}, in {count(trip.frames)} frames
              </small>
            </p>
            <p>
              <span class="figure">{money(total('cost'), info.currency)}</span>
              <small>toll</small>
            </p>
          </div>
        </Panel>
      ) : (
        <Panel>
          <Empty icon="signal" title="Ready to drive">
            Your car sends a frame each second. That needs no network, and this page keeps no route.
          </Empty>
        </Panel>
      )}
      <Notice tone="bad">{action.error ?? trip?.warning}</Notice>
      {trip?.isRunning ? (
        <Button onClick={trips.stop}>End the trip</Button>
      ) : (
        <>
          <Button kind="primary" onClick={() => action.run(trips.followDevice)}>
            <Icon name="pin" />
            Drive with my location
          </Button>
          <FileButton
            label="Drive a GPX track"
            accept=".gpx"
            maxBytes={MAX_TRACK_BYTES}
            onText={follow}
          />
          {sample && <Button onClick={() => follow(sample)}>Drive the sample track</Button>}
          {trip && trip.unsent.length > 0 && (
            <Button onClick={() => saveFrames(trip)}>
              <Icon name="download" />
              Save {count(trip.unsent.length)} unsent frames
            </Button>
          )}
        </>
      )}
    </>
  );
}

/** A line is a passage, as `toll gantry run --from` takes them. */
function saveFrames({ unsent }: Trip): void {
  const lines = unsent.map(({ time, frame }) => `${JSON.stringify({ time, frames: [frame] })}\n`);
  saveFile('frames.jsonl', lines.join(''), 'application/jsonl');
}

function TripBadge({ trip }: { trip: Trip }): VNode {
  if (!trip.isRunning) return <Badge tone="plain">Trip ended</Badge>;
  if (trip.warning) return <Badge tone="bad">Silent</Badge>;
  return <Badge tone="good">{trip.isFreeRoad ? 'Free road' : 'Broadcasting'}</Badge>;
}

const [WIDTH, HEIGHT, MARGIN] = [360, 200, 22];
const MAX_POINTS = 400;

/** No map: fetching its tiles would tell someone where the car is. */
function Trace({ trip: { plan, path } }: { trip: Trip }): VNode | null {
  const thin = (all: Position[]): Position[] =>
    all.filter((_, at) => at % Math.ceil(all.length / MAX_POINTS) === 0 || at === all.length - 1);
  const whole = thin(plan.length > 0 ? plan : path);
  if (!whole[0]) return null;
  const squeeze = Math.cos((whole[0].lat * Math.PI) / 180);
  const extent = (values: number[]): [middle: number, span: number] => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return [(low + high) / 2, Math.max(high - low, 0.005)];
  };
  const [x, width] = extent(whole.map(({ lon }) => lon * squeeze));
  const [y, height] = extent(whole.map(({ lat }) => lat));
  const scale = Math.min((WIDTH - 2 * MARGIN) / width, (HEIGHT - 2 * MARGIN) / height);
  const place = ({ lat, lon }: Position): number[] => [
    WIDTH / 2 + (lon * squeeze - x) * scale,
    HEIGHT / 2 - (lat - y) * scale,
  ];
  const [cx, cy] = place(path.at(-1) ?? whole[0]);
  return (
    <svg class="trace" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label="The path so far">
      <polyline class="plan" points={whole.map(place).join(' ')} />
      <polyline points={thin(path).map(place).join(' ')} />
      <circle cx={cx} cy={cy} r={6} />
    </svg>
  );
}
