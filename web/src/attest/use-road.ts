// Runs the simulated road while the page is open, and redraws on each tick.
import { useEffect, useState } from 'preact/hooks';
import * as core from '#core/wasm-attest.js';
import { openRoad, type Road, TICK_MS } from '../../../apps/attest/road.ts';
import type { IssuerStatus, Service } from '../../../protocol/attest/messages.ts';
import { car, server } from './session.ts';

export const OWN_NAME = 'Your car';

export interface Drive {
  service: Service | undefined;
  /** Undefined until it is started. */
  road: Road | undefined;
  start(): Promise<void>;
  stop(): void;
  error: string | undefined;
}

/** `vehicle` names this browser's car, if it belongs to this issuer. */
export function useRoad(status: IssuerStatus | undefined, vehicle: string | undefined): Drive {
  const [road, setRoad] = useState<Road>();
  const [last, setLast] = useState<{ error?: string }>({});
  const service = status?.services[0];

  useEffect(() => setRoad(undefined), [status?.issuer, vehicle]);

  useEffect(() => {
    if (!road) return;
    let isBusy = false;
    const timer = setInterval(async () => {
      if (isBusy) return;
      isBusy = true;
      setLast(
        await road.tick().then(
          () => ({}),
          ({ message }: Error) => ({ error: message }),
        ),
      );
      isBusy = false;
    }, TICK_MS);
    return () => clearInterval(timer);
  }, [road]);

  // A failure here is the server's, which the page already shows. The next status tries again.
  useEffect(() => void road?.refresh().catch(() => undefined), [road, status]);

  return {
    service,
    road,
    error: last.error,
    stop: () => setRoad(undefined),
    async start() {
      if (!status) throw new Error('the issuer cannot be reached');
      if (!service) throw new Error('this issuer keeps attestations for no service');
      const opened = await openRoad({
        core,
        server,
        issuer: status.issuer,
        service,
        now: Date.now,
      });
      if (vehicle) opened.add(OWN_NAME, car);
      setRoad(opened);
    },
  };
}
