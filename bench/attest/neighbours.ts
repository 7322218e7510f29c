// A crowded road: what the shipped receiver costs, as a share of one core.
import type { Core } from '#core/wasm-attest.js';
import { createReceiver } from '../../apps/attest/receiver.ts';
import { toHex } from '../../protocol/bytes.ts';
import { cpuMs } from './timing.ts';
import { NO_NONCE, newWorld } from './world.ts';

const SERVICE = { name: 'road', epochSeconds: 300 };
export const NEIGHBOURS = 200;
export const REVOKED_KEYS = 1000;
const RATE = 10;
const SECONDS = 5;
const PAYLOAD = new Uint8Array(300);

export interface Traffic {
  publicKey: Uint8Array;
  /** The second has one more key, which is a neighbour's. */
  lists: [Uint8Array, Uint8Array];
  attestations: Map<string, Uint8Array>;
  /** One frame from each neighbour, for each tick. */
  ticks: Uint8Array[][];
}

/** Every neighbour has really joined, attested and signed. */
export function recordTraffic(core: Core): Traffic {
  const { issuer, join } = newWorld(core);
  const cars = Array.from({ length: NEIGHBOURS }, () => {
    const { tpm, member } = join();
    return { tpm, session: member.create(tpm, core.epochBasename(SERVICE.name, 0), NO_NONCE) };
  });
  const revoked = Array.from({ length: REVOKED_KEYS }, () =>
    core.keyRevocation(new core.Tpm().storage()),
  );
  const neighbour = cars.slice(0, 1).map(({ tpm }) => core.keyRevocation(tpm.storage()));
  return {
    publicKey: issuer.publicKey(),
    lists: [issuer.signList(1, revoked), issuer.signList(2, [...revoked, ...neighbour])],
    attestations: new Map(cars.map(({ session }) => [toHex(session.id()), session.attestation()])),
    ticks: Array.from({ length: RATE * SECONDS }, (_, tick) =>
      cars.map(({ tpm, session }) => session.sign(tpm, (1000 * tick) / RATE, PAYLOAD)),
    ),
  };
}

export async function measureLoad(core: Core, traffic: Traffic): Promise<Record<string, number>> {
  const key = new core.IssuerKey(traffic.publicKey);
  let time = 0;
  const receiver = createReceiver({
    core,
    key,
    list: new core.RevocationList(key, traffic.lists[0]),
    service: SERVICE,
    now: () => time,
    fetchAttestation: async (id) => traffic.attestations.get(id) ?? new Uint8Array(),
  });
  const admitMs = await cpuMs(async () => {
    for (const frame of traffic.ticks[0] ?? []) {
      receiver.hear(frame);
      await receiver.settled();
    }
  });

  let verified = 0;
  const framesMs = await cpuMs(() => {
    for (const frames of traffic.ticks) {
      for (const frame of frames) if (receiver.hear(frame).state === 'verified') verified++;
      time += 1000 / RATE;
    }
  });
  const listMs = await cpuMs(() => receiver.update(new core.RevocationList(key, traffic.lists[1])));
  if (verified !== NEIGHBOURS * RATE * SECONDS || receiver.vehicles() !== NEIGHBOURS - 1) {
    throw new Error(`the receiver verified ${verified} frames of ${receiver.vehicles()} vehicles`);
  }

  const frames = framesMs / (1000 * SECONDS);
  return {
    load: frames + admitMs / (1000 * SERVICE.epochSeconds),
    frames_load: frames,
    admit_all_ms: admitMs,
    new_list_ms: listMs,
  };
}
