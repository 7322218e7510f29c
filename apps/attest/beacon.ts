// Sign: a car's frames for one service, under a new pseudonym each epoch.
import type { Core } from '#core/wasm-attest.js';
import { epochOf, epochStart, type Service } from '../../protocol/attest/messages.ts';
import { asRefusal, type Refusal } from '../../protocol/errors.ts';
import { isPassing } from '../../protocol/remote.ts';
import type { Clock } from '../../protocol/time.ts';
import type { Car, CarSession } from './car.ts';

export interface BeaconDeps {
  core: Core;
  car: Car;
  service: Service;
  now: Clock;
  /** Leaves an attestation where receivers will look for it. */
  publish(epoch: number, attestation: Uint8Array): Promise<void>;
}

export interface Beacon {
  /** Signs a frame. It never waits for the network: until it is published, frames are unverified. */
  send(payload: Uint8Array): Promise<Uint8Array>;
  /** Why this epoch's attestation is not published, if that failed. */
  problem(): Refusal | null;
  /** Resolves once no attestation is being made or published. */
  settled(): Promise<void>;
}

interface Term {
  session: Promise<CarSession>;
  publishing: Promise<void>;
  problem: Refusal | null;
  retryAt: number;
}

const RETRY_MS = 2000;

export function createBeacon({ core, car, service, now, publish }: BeaconDeps): Beacon {
  const terms = new Map<number, Term>();

  function startPublishing(epoch: number, term: Term): void {
    term.retryAt = Number.POSITIVE_INFINITY;
    term.publishing = (async () => {
      try {
        await publish(epoch, (await term.session).attestation);
        term.problem = null;
      } catch (error) {
        term.problem = asRefusal(error);
        if (isPassing(error)) term.retryAt = now() + RETRY_MS;
      }
    })();
  }

  function termOf(epoch: number): Term {
    const term = terms.get(epoch) ?? {
      session: car.attest(core.epochBasename(service.name, epoch)),
      publishing: Promise.resolve(),
      problem: null,
      retryAt: 0,
    };
    terms.set(epoch, term);
    if (now() >= term.retryAt) startPublishing(epoch, term);
    return term;
  }

  return {
    async send(payload) {
      const time = now();
      const epoch = epochOf(service, time);
      for (const held of terms.keys()) if (held < epoch || held > epoch + 1) terms.delete(held);
      const session = await termOf(epoch).session.catch((error) => {
        terms.delete(epoch);
        throw error;
      });
      // The next attestation goes ahead, so that receivers find it with the epoch's first frame.
      if (time >= epochStart(service, epoch + 2 / 3)) termOf(epoch + 1);
      return session.sign(time, payload);
    },
    problem: () => terms.get(epochOf(service, now()))?.problem ?? null,
    async settled() {
      await Promise.all([...terms.values()].map(({ publishing }) => publishing));
    },
  };
}
