import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import {
  cachedPreferences,
  PREFERENCES_KEY,
  type Preferences,
  readPreferences,
} from '../platform/preferences.ts';

export type ChangePreferences = (change: Partial<Preferences>) => void;

/** The preferences, kept in step with every other open page, and applied to this one's theme. */
export function usePreferences(): [Preferences, ChangePreferences] {
  const [preferences, setPreferences] = useState(cachedPreferences);

  useLayoutEffect(() => {
    const { theme, background } = preferences;
    Object.assign(document.documentElement.dataset, { theme, background });
  }, [preferences]);

  useEffect(() => {
    const load = async (): Promise<void> => {
      const { [PREFERENCES_KEY]: stored } = await browser.storage.local.get(PREFERENCES_KEY);
      if (stored) localStorage.setItem(PREFERENCES_KEY, JSON.stringify(stored));
      else localStorage.removeItem(PREFERENCES_KEY);
      setPreferences(readPreferences(stored));
    };
    const onChanged = (changes: object): void => {
      if (PREFERENCES_KEY in changes) void load();
    };
    void load();
    browser.storage.local.onChanged.addListener(onChanged);
    return () => browser.storage.local.onChanged.removeListener(onChanged);
  }, []);

  const change: ChangePreferences = (fields) => {
    const next = { ...preferences, ...fields };
    setPreferences(next);
    void browser.storage.local.set({ [PREFERENCES_KEY]: next });
  };
  return [preferences, change];
}
