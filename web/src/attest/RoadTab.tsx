// A test drive: cars sign ten messages a second, and a receiver in this page checks them.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import * as core from '#core/wasm-attest.js';
import { openCar } from '../../../apps/attest/car.ts';
import { createInvitation, joinableAt, revoke } from '../../../apps/attest/issuer.ts';
import type { Verdict } from '../../../apps/attest/receiver.ts';
import type { Road, Sender } from '../../../apps/attest/road.ts';
import { memoryShelf } from '../../../apps/shared/saved.ts';
import { epochOf, epochStart, type Service } from '../../../protocol/attest/messages.ts';
import type { ErrorCode } from '../../../protocol/errors.ts';
import { Button, Notice } from '../shared/controls.tsx';
import { useAction } from '../shared/hooks.ts';
import { Empty, Panel } from '../shared/layout.tsx';
import { Lanes, letterOf, toneOf } from './Lanes.tsx';
import { IS_OWN_ISSUER, operatorWith, server } from './session.ts';
import { type Drive, OWN_NAME } from './use-road.ts';

const MAX_SENDERS = 8;
const PAYLOAD_OFFSET = 45;

const REASONS: Partial<Record<ErrorCode, string>> = {
  vehicle_revoked: 'the vehicle is revoked',
  replayed_frame: 'it was heard before',
  bad_signature: 'its signature is wrong',
  expired_frame: 'it is too old',
};

function describe(verdict: Verdict): string {
  if (verdict.state === 'verified') return `Verified under ${verdict.attestation.slice(0, 8)}`;
  return verdict.state === 'unverified'
    ? 'Unverified'
    : `Refused: ${REASONS[verdict.code] ?? verdict.code}`;
}

function stateOf({ last, stopped, beacon }: Sender): string {
  if (!last) return stopped ? 'Silent: its TPM has stopped' : 'Attesting…';
  const problem = last.verdict.state === 'unverified' && beacon.problem();
  return problem ? `Unverified: ${problem.message}` : describe(last.verdict);
}

function Heard({ road, service }: { road: Road; service: Service }): VNode {
  const seconds = Math.ceil(
    (epochStart(service, epochOf(service, Date.now()) + 1) - Date.now()) / 1000,
  );
  const figures = [
    ['Vehicles', road.receiver.vehicles()],
    ['Frames verified', road.counts.verified],
    ['Frames refused', road.counts.refused],
  ] as const;
  return (
    <div class="body stack">
      <Lanes senders={road.senders} />
      <dl class="figures">
        {figures.map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value.toLocaleString()}</dd>
          </div>
        ))}
      </dl>
      <small>
        New pseudonyms for “{service.name}” in {seconds} s. One letter is one vehicle until then.
      </small>
    </div>
  );
}

function Traffic({
  road,
  service,
  token,
  stop,
}: {
  road: Road;
  service: Service;
  token: string;
  stop(): void;
}): VNode {
  const action = useAction();
  const [outcome, setOutcome] = useState('');
  const operator = operatorWith(token);
  const subject = road.senders.find(({ last }) => last?.verdict.state === 'verified');
  const isFull = road.senders.length >= MAX_SENDERS;

  async function addCar(): Promise<void> {
    const car = openCar({ core, shelf: memoryShelf() });
    await car.join(joinableAt(server, await createInvitation(operator, { label: 'Test drive' })));
    road.add(`Car ${new Set(road.senders.map((sender) => sender.car)).size + 1}`, car);
  }
  async function list(what: Parameters<typeof revoke>[1]): Promise<void> {
    await revoke(operator, what);
    await road.refresh();
  }
  async function alter({ beacon }: Sender): Promise<void> {
    const frame = await beacon.send(Uint8Array.of(0));
    frame[PAYLOAD_OFFSET] = 1;
    setOutcome(`An altered frame. ${describe(road.receiver.hear(frame))}.`);
  }
  function replay({ last }: Sender): void {
    if (last) setOutcome(`A replayed frame. ${describe(road.receiver.hear(last.frame))}.`);
  }
  function pose({ name, car }: Sender): void {
    road.add(`${name}, again`, car);
    setOutcome('One more attestation from the same car. It gets the same letter, and counts once.');
  }

  return (
    <>
      <Panel
        title="What a receiver hears"
        actions={
          <Button kind="small" onClick={stop}>
            Stop
          </Button>
        }
      >
        <Heard road={road} service={service} />
      </Panel>
      <Notice tone="bad">{action.error}</Notice>
      <Panel
        title="Who is really sending"
        actions={
          token && (
            <Button
              kind="small"
              disabled={action.busy || isFull}
              onClick={() => action.run(addCar)}
            >
              Add a car
            </Button>
          )
        }
      >
        <div class="body">
          {road.senders.length === 0 && (
            <p class="muted">
              Nobody yet. <a href="#car">Join with your car</a> first.
            </p>
          )}
          <ul class="senders">
            {road.senders.map((sender, place) => {
              const verdict = sender.last?.verdict;
              const canRevoke =
                token && verdict?.state === 'verified' && !sender.name.startsWith(OWN_NAME);
              return (
                <li key={place} aria-label={sender.name}>
                  <span class={`letter ${toneOf(sender)}`}>{letterOf(sender)}</span>
                  <div>
                    <strong>{sender.name}</strong>
                    <small>{stateOf(sender)}</small>
                  </div>
                  {canRevoke && (
                    <div class="row">
                      <Button
                        kind="small"
                        onClick={() =>
                          action.run(async () => list({ leaked: await sender.car.leak() }))
                        }
                      >
                        Leak key
                      </Button>
                      <Button
                        kind="small"
                        onClick={() => action.run(() => list({ attestation: verdict.attestation }))}
                      >
                        Report
                      </Button>
                    </div>
                  )}
                </li>
              );
            })}
          </ul>
          {!token && IS_OWN_ISSUER && (
            <small>
              With the <a href="#issuer">operator’s token</a> you can add cars and revoke them.
            </small>
          )}
        </div>
      </Panel>
      <Panel title="Try to cheat">
        <div class="body stack">
          <div class="cheats">
            <Button disabled={!subject} onClick={() => subject && replay(subject)}>
              Replay
            </Button>
            <Button disabled={!subject} onClick={() => subject && action.run(() => alter(subject))}>
              Alter
            </Button>
            <Button disabled={!subject || isFull} onClick={() => subject && pose(subject)}>
              Pose as two
            </Button>
          </div>
          <Notice tone="info">{outcome}</Notice>
        </div>
      </Panel>
    </>
  );
}

export function RoadTab({ drive, token }: { drive: Drive; token: string }): VNode {
  const { road, service } = drive;
  const action = useAction();
  if (road && service) {
    return (
      <>
        <Notice tone="bad">{drive.error}</Notice>
        <Traffic road={road} service={service} token={token} stop={drive.stop} />
      </>
    );
  }
  return (
    <Panel>
      <div class="body stack">
        <Empty icon="signal" title="A test drive">
          Cars sign ten safety messages a second, and a receiver in this page checks each one. The
          road is simulated; the cryptography is real. Each car uploads 597 kB for each new
          pseudonym.
        </Empty>
        <Notice tone="bad">{action.error}</Notice>
        <Button kind="primary" disabled={action.busy} onClick={() => action.run(drive.start)}>
          Start
        </Button>
      </div>
    </Panel>
  );
}
