// Keeps a ride app moving while its page is open.
import { useEffect, useState } from 'preact/hooks';
import type { MemberActions } from '../../../apps/ride/app.ts';
import type { Service } from '../../../apps/ride/operator.ts';
import { asRefusal, type Refusal } from '../../../protocol/errors.ts';
import { useAction } from '../shared/hooks.ts';

const TICK_MS = 600;

export interface Running {
  service: Service | undefined;
  /** Why the last tick failed. The next one tries again. */
  trouble: string | undefined;
  held: Refusal | undefined;
}

export function useApp(app: MemberActions): Running {
  const [running, setRunning] = useState<Running>({
    service: undefined,
    trouble: undefined,
    held: undefined,
  });
  useEffect(() => {
    let service: Service | undefined;
    let timer: number;
    const show = (trouble?: string): void =>
      setRunning((last) => {
        const held = app.heldBecause();
        const isSame =
          last.service === service &&
          last.trouble === trouble &&
          last.held?.message === held?.message;
        return isSame ? last : { service, trouble, held };
      });
    const tick = async (): Promise<void> => {
      try {
        service = await app.operator.service();
        await app.tick();
        show();
      } catch (error) {
        const isOffline = asRefusal(error)?.code === 'unreachable';
        show(
          isOffline
            ? 'No connection. Nothing is lost; trying again.'
            : sentence((error as Error).message),
        );
      }
      timer = window.setTimeout(tick, TICK_MS);
    };
    void tick();
    return () => clearTimeout(timer);
  }, [app]);
  return running;
}

export interface Doing {
  /** Makes a handler that does `work`, and sends what follows from it at once. */
  on(work: () => Promise<unknown>): () => void;
  busy: boolean;
  error: string | undefined;
}

export function useDoing(app: MemberActions): Doing {
  const { run, busy, error } = useAction();
  // The page's own loop reports a tick that fails.
  const hurry = (): void => void app.tick().catch(() => {});
  return { busy, error, on: (work) => () => run(() => work().then(hurry)) };
}

export function sentence(text: string): string {
  return text && `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
