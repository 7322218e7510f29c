// An issuer as its own process, four cars and a roadside receiver. Every line reports what the
// receiver really decided.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import * as core from '#core/attest.js';
import { openCar } from '../../apps/attest/car.ts';
import { createInvitation, issuerStatus, joinableAt, revoke } from '../../apps/attest/issuer.ts';
import type { Verdict } from '../../apps/attest/receiver.ts';
import { openRoad, type Road, type Sender, TICK_MS } from '../../apps/attest/road.ts';
import { memoryShelf } from '../../apps/shared/saved.ts';
import {
  ATTESTATION_BYTES,
  epochOf,
  epochStart,
  type Service,
} from '../../protocol/attest/messages.ts';
import { remote } from '../../protocol/remote.ts';
import { setUpIssuer } from '../../server/modules/attest/issuer.ts';
import { type ModuleServer, startModuleServer } from '../module-server.ts';

export interface DemoOptions {
  once: boolean;
  port: number;
}

/** A real road's epoch is five minutes. */
const SERVICE: Service = { name: 'road', epochSeconds: 20 };

function describe(verdict: Verdict | undefined): string {
  if (!verdict) return 'silent: its TPM has stopped';
  if (verdict.state === 'refused') return `refused: ${verdict.code}`;
  if (verdict.state === 'unverified') return 'unverified: no valid attestation to fetch';
  return `verified under attestation ${verdict.attestation.slice(0, 12)}, as vehicle ${verdict.vehicle + 1} of this epoch`;
}

function show({ senders, receiver }: Road): void {
  for (const { name, last } of senders)
    console.log(`  ${name.padEnd(14)} ${describe(last?.verdict)}`);
  console.log(`  The receiver counts ${receiver.vehicles()} vehicles.\n`);
}

async function tellStory(issuer: ModuleServer, signal: AbortSignal): Promise<void> {
  const server = remote(fetch, issuer.url, { signal });
  const operator = remote(fetch, issuer.url, { signal, token: issuer.context.keys.admin });
  const id = (await issuerStatus(server)).issuer;
  // The story has a clock of its own, so that it can skip ahead and a busy machine cannot change it.
  let time = epochStart(SERVICE, epochOf(SERVICE, Date.now()));
  const road = await openRoad({ core, server, issuer: id, service: SERVICE, now: () => time });

  async function drive(seconds: number): Promise<void> {
    issuer.setTime(time);
    const before = { ...road.counts };
    for (let tick = 0; tick < (1000 * seconds) / TICK_MS; tick++, time += TICK_MS) {
      await Promise.all([road.tick().then(road.settled), sleep(TICK_MS, null, { signal })]);
    }
    const counts = Object.entries(road.counts).map(
      ([state, count]) => `${count - before[state as Verdict['state']]} ${state}`,
    );
    console.log(`  Frames in ${seconds} s: ${counts.join(', ')}.`);
    show(road);
  }
  const skipToLastSecond = (): void => {
    time = epochStart(SERVICE, epochOf(SERVICE, time) + 1) - 1000;
  };

  const invited = joinableAt(server, await createInvitation(operator, { uses: 4 }));
  async function join(name: string): Promise<Sender> {
    const car = openCar({ core, shelf: memoryShelf() });
    await car.join(invited, id);
    return road.add(name, car);
  }
  const [honest, cheat, stolen, liar] = [
    await join('Car 1'),
    await join('Car 2'),
    await join('Car 3'),
    await join('Car 4'),
  ];
  console.log(
    `Four cars have joined issuer ${id.slice(0, 12)}. Each signs ten safety messages a second.`,
  );
  console.log(
    `A frame is unverified until the receiver has fetched its attestation of ${ATTESTATION_BYTES.toLocaleString('en-US')} bytes.`,
  );
  await drive(2);

  const frame = honest.last?.frame ?? new Uint8Array();
  const altered = (await honest.beacon.send(Uint8Array.of(0))).map((byte, at) =>
    at === 45 ? 1 : byte,
  );
  console.log(
    `Car 1's last frame, of ${frame.length} bytes, is sent again: ${describe(road.receiver.hear(frame))}`,
  );
  console.log(`Its next is altered on the way: ${describe(road.receiver.hear(altered))}\n`);

  console.log(
    'A new epoch starts. Every car has a new pseudonym, which links to nothing before it.',
  );
  skipToLastSecond();
  await drive(2);

  console.log('Car 2 makes two more attestations, to pose as a traffic jam.');
  for (const name of ['Car 2, again', 'Car 2, again']) road.add(name, cheat.car);
  await drive(1);
  road.senders.splice(4);

  console.log(
    "Car 3's key leaks, and Car 4 is reported. The issuer lists the key and the pseudonym.",
  );
  await revoke(operator, { leaked: await stolen.car.leak() });
  if (liar.last?.verdict.state === 'verified')
    await revoke(operator, { attestation: liar.last.verdict.attestation });
  await road.refresh();
  await drive(1);

  console.log('Neither comes back in the next epoch.');
  skipToLastSecond();
  await drive(2);
}

export async function runAttestDemo(options: DemoOptions, signal: AbortSignal): Promise<void> {
  const issuer = await startModuleServer({
    config: () => ({ attest: { enabled: true, services: [SERVICE] } }),
    prepare: setUpIssuer,
    port: options.port,
  });
  try {
    await tellStory(issuer, signal);
    console.log('This is unaudited research cryptography, and not for road safety use.');
    if (options.once) return;
    issuer.setTime(Date.now());
    console.log(
      `\nDrive your own cars at ${issuer.url}/attest/#token=${issuer.context.keys.admin}`,
    );
    console.log('Ctrl-C stops the issuer and removes its folder.');
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    await issuer.stop();
  }
}
