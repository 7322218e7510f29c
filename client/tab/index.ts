import type { Tab, TabOptions } from '../api/tab.ts';
import { NETWORK } from '../store/network.ts';
import type { Preferences } from '../store/preferences.ts';
import { load } from '../store/record.ts';
import type { Writer } from '../store/storage.ts';
import { NewerStore, openVault } from '../store/vault.ts';
import { readActivity } from './activity.ts';
import { countClick, countView } from './count.ts';
import { interestsApi } from './interests.ts';
import { place, resume } from './place.ts';
import { settingsApi } from './settings.ts';
import { adState } from './status.ts';

export function createTab(options: TabOptions): Tab {
  const vault = openVault(options);

  /** Without consent, or on a newer store, a tab has no ad and writes nothing. */
  const withAds = <T>(
    otherwise: T,
    body: (writer: Writer, preferences: Preferences) => Promise<T>,
  ): Promise<T> =>
    vault
      .write(async (writer, preferences) =>
        preferences.consent === 'yes' ? body(writer, preferences) : otherwise,
      )
      .catch(NewerStore.gives(otherwise));

  return {
    ...settingsApi(vault, options),
    ...interestsApi(vault, options),

    async status() {
      const status = await vault
        .read(async (reader, preferences) => ({
          consent: preferences.consent,
          ads: adState(preferences, await load(reader, NETWORK), options.now()),
        }))
        .catch(NewerStore.gives(null));
      return status ?? { consent: (await vault.preferences()).consent, ads: 'newer_store' };
    },
    place: () => withAds(null, (writer, preferences) => place(writer, options, preferences)),
    resume: (id) =>
      withAds(null, (writer, preferences) => resume(writer, options, preferences, id)),
    view: (id) =>
      withAds('gone', (writer, preferences) => countView(writer, options, preferences, id)),
    click: (id) =>
      withAds(false, (writer, preferences) => countClick(writer, options, preferences, id)),
    activity: () => vault.read(readActivity),
    erase: () => vault.erase(),
  };
}
