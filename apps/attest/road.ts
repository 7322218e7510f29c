// A simulated road for the demo and the page. The driving and the radio are made up; the cars, the
// receiver and the issuer are the real ones.
import type { Core } from '#core/wasm-attest.js';
import { followIssuer } from '../../protocol/attest/follow.ts';
import type { Service } from '../../protocol/attest/messages.ts';
import { asRefusal } from '../../protocol/errors.ts';
import type { Remote } from '../../protocol/remote.ts';
import type { Clock } from '../../protocol/time.ts';
import { type Beacon, createBeacon } from './beacon.ts';
import type { Car } from './car.ts';
import { fetchAttestation, publishAttestation } from './issuer.ts';
import { createReceiver, type Receiver, type Verdict } from './receiver.ts';
import { encodeSafety, type SafetyMessage } from './safety.ts';

/** Ten messages a second. */
export const TICK_MS = 100;
/** The road is a loop. */
export const ROAD_METRES = 400;
export const LANES = 3;

/** A source of frames. One car may be several. */
export interface Sender {
  /** Known to the simulation, and never to the receiver. */
  name: string;
  car: Car;
  beacon: Beacon;
  motion: SafetyMessage;
  /** Its last frame, and what the receiver made of it. Null while it sends nothing. */
  last: { frame: Uint8Array; verdict: Verdict } | null;
  /** Its TPM has found itself revoked. */
  stopped: boolean;
}

export interface Road {
  senders: Sender[];
  receiver: Receiver;
  /** Frames so far, by the receiver's verdict. */
  counts: Record<Verdict['state'], number>;
  add(name: string, car: Car): Sender;
  /** Each sender moves on, and sends one frame. */
  tick(): Promise<void>;
  /** The receiver and the cars get the issuer's list, if it is new. Returns its serial. */
  refresh(): Promise<number>;
  /** Resolves once nothing is being published or fetched. */
  settled(): Promise<void>;
}

export interface RoadDeps {
  core: Core;
  server: Remote;
  /** The issuer's id. */
  issuer: string;
  service: Service;
  now: Clock;
}

function drive(motion: SafetyMessage, time: number): void {
  const cruise = 20 + 5 * motion.lane;
  motion.braking = (time / 1000 + 5 * motion.lane) % 15 < 1.5;
  const target = motion.braking ? cruise / 2 : cruise;
  motion.metresPerSecond += (target - motion.metresPerSecond) / 10;
  motion.metres = (motion.metres + (motion.metresPerSecond * TICK_MS) / 1000) % ROAD_METRES;
}

export async function openRoad({ core, server, issuer, service, now }: RoadDeps): Promise<Road> {
  const follow = followIssuer(core, server, issuer);
  const receiver = createReceiver({
    core,
    ...(await follow()),
    service,
    now,
    fetchAttestation: (id) => fetchAttestation(server, id),
  });
  const publish = (epoch: number, attestation: Uint8Array): Promise<void> =>
    publishAttestation(server, service.name, epoch, attestation);
  const senders: Sender[] = [];
  const counts = { verified: 0, unverified: 0, refused: 0 };
  const shown = new WeakMap<Car, Uint8Array>();

  async function send(sender: Sender): Promise<void> {
    drive(sender.motion, now());
    try {
      const frame = await sender.beacon.send(encodeSafety(sender.motion));
      sender.last = { frame, verdict: receiver.hear(frame) };
      counts[sender.last.verdict.state]++;
    } catch (error) {
      if (asRefusal(error)?.code !== 'vehicle_revoked') throw error;
      Object.assign(sender, { last: null, stopped: true });
    }
  }

  return {
    senders,
    receiver,
    counts,
    add(name, car) {
      const place = senders.length;
      const motion = {
        metres: (40 + 89 * place) % ROAD_METRES,
        metresPerSecond: 20,
        lane: place % LANES,
        braking: false,
      };
      const beacon = createBeacon({ core, car, service, now, publish });
      const sender = { name, car, beacon, motion, last: null, stopped: false };
      senders.push(sender);
      return sender;
    },
    async tick() {
      for (const sender of senders) if (!sender.stopped) await send(sender);
    },
    async refresh() {
      const { list, listBytes } = await follow();
      receiver.update(list);
      for (const { car } of senders) {
        if (shown.get(car) !== listBytes) await car.applyList(listBytes);
        shown.set(car, listBytes);
      }
      return list.serial();
    },
    async settled() {
      await Promise.all(senders.map(({ beacon }) => beacon.settled()));
      await receiver.settled();
    },
  };
}
