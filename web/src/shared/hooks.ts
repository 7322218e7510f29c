// Loading and doing things that can fail.
import { useEffect, useState } from 'preact/hooks';

export interface Loaded<T> {
  /** The last good result. It stays while the next one loads. */
  data: T | undefined;
  error: string | undefined;
  reload(): void;
}

function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.charAt(0).toUpperCase() + message.slice(1);
}

/** Loads again whenever `key` changes, and with `everyMs` also while the page is in view. */
export function useLoad<T>(load: () => Promise<T>, key: string, everyMs?: number): Loaded<T> {
  const [state, setState] = useState<{ data?: T; error?: string }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let current = true;
    let timer: number | undefined;
    const again = (): void => {
      if (current && everyMs)
        timer = window.setTimeout(() => (document.hidden ? again() : run()), everyMs);
    };
    const run = (): void =>
      void load()
        .then((data) => current && setState({ data }))
        .catch((error) => current && setState(({ data }) => ({ data, error: messageOf(error) })))
        .finally(again);
    run();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [key, round, everyMs]);
  return { data: state.data, error: state.error, reload: () => setRound((last) => last + 1) };
}

export interface Action {
  run(work: () => Promise<unknown>): void;
  busy: boolean;
  error: string | undefined;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  return {
    busy: state.busy,
    error: state.error,
    run(work) {
      setState({ busy: true });
      work().then(
        () => setState({ busy: false }),
        (error) => setState({ busy: false, error: messageOf(error) }),
      );
    },
  };
}
