// How the screens read the store and change it.
import { useEffect, useState } from 'preact/hooks';
import { announceChange, onChange } from '../platform/changes.ts';
import { type Device, openDevice } from '../platform/device.ts';

export interface ScreenProps {
  device: Device;
  /** Makes a change, shows its failure if it fails, and refreshes every open page. */
  act: (change: () => Promise<unknown>) => Promise<void>;
}

/** What `read` gives, read again whenever any page or the background changes the store. */
export function useLive<T>(read: (device: Device) => Promise<T>): T | undefined {
  const [value, setValue] = useState<T>();
  useEffect(() => {
    let last = Promise.resolve();
    const refresh = (): void => {
      last = last.then(openDevice).then(read).then(setValue, reportError);
    };
    refresh();
    return onChange(refresh);
  }, []);
  return value;
}

export function actor(onFailure: (error: unknown) => void): ScreenProps['act'] {
  return async (change) => {
    await change().catch(onFailure);
    announceChange();
  };
}
