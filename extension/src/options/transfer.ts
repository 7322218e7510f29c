// The file that moves a person's page and choices to another browser.
import browser from 'webextension-polyfill';
import { z } from 'zod';
import type { Tab } from '../../../client/index.ts';
import { parseJson } from '../../../protocol/parse.ts';
import { HISTORY } from '../platform/permissions.ts';
import { cachedPreferences, PREFERENCES_KEY, readPreferences } from '../platform/preferences.ts';

const MAX_MB = 2;

const Exported = z.object({
  version: z.literal(1),
  page: z.looseObject({}),
  ads: z.looseObject({}),
});

export async function exportFile(tab: Tab): Promise<void> {
  const ads = JSON.parse(await tab.exportSettings());
  const text = JSON.stringify({ version: 1, page: cachedPreferences(), ads }, null, 2);
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  link.download = 'new-tab-settings.json';
  link.click();
}

/** A file that is refused changes nothing. */
export async function importFile(tab: Tab, file: File): Promise<void> {
  if (file.size > MAX_MB * 2 ** 20) throw new Error(`a settings file is at most ${MAX_MB} MB`);
  const { page, ads } = parseJson(Exported, await file.text(), 'the settings file');
  await tab.importSettings(JSON.stringify(ads));
  // A file cannot grant a permission.
  if (!(await browser.permissions.contains(HISTORY))) {
    await tab.updateSettings({ learnFromHistory: false });
  }
  await browser.storage.local.set({ [PREFERENCES_KEY]: readPreferences(page) });
}
