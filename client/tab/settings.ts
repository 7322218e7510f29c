// Consent, settings, and their export.
import { z } from 'zod';
import { Refusal } from '../../protocol/errors.ts';
import { parse, parseJson } from '../../protocol/parse.ts';
import type { Tab, TabOptions } from '../api/tab.ts';
import { forgetSearches, forgetVisits, isOnDomain } from '../forget.ts';
import { randomId } from '../random.ts';
import { BLINDS, DEVICE, PINNED, SCHEDULE, TOKENS } from '../store/network.ts';
import { Preferences, Settings } from '../store/preferences.ts';
import { sweep, update } from '../store/record.ts';
import type { Writer } from '../store/storage.ts';
import type { Vault } from '../store/vault.ts';

const MAX_EXPORT_LENGTH = 2 ** 20;

/** Learning is a consent of its own, so no file can turn it on. */
const Export = Preferences.pick({
  adsPerDay: true,
  country: true,
  ticked: true,
  blockedTopics: true,
  excludedSites: true,
  hiddenAds: true,
  blockedAdvertisers: true,
}).extend({ version: z.literal(1) });

/** The server issues an epoch's tokens once, so a device that is switched on again needs these. */
const KEPT_WHEN_OFF = [PINNED, DEVICE, BLINDS, TOKENS].map(({ key }) => key);

type SettingsApi = Pick<
  Tab,
  'setConsent' | 'settings' | 'updateSettings' | 'exportSettings' | 'importSettings'
>;

export function settingsApi(vault: Vault, { now, random, build }: TabOptions): SettingsApi {
  return {
    async setConsent(answer) {
      await vault.change(async (writer, preferences) => {
        if (answer === 'yes') {
          const session = preferences.consent === 'yes' ? preferences.session : randomId(random);
          return { ...preferences, consent: 'yes', session };
        }
        await sweep(writer, '', (key) => KEPT_WHEN_OFF.includes(key));
        return { ...preferences, consent: 'no', session: '', ticked: [], hiddenAds: [] };
      });
    },
    settings: async () => Settings.parse(await vault.preferences()),
    async updateSettings(changes) {
      const changed = await vault.change(async (writer, preferences) => {
        const settings = parse(Settings, { ...preferences, ...changes }, 'the settings');
        if (settings.invitation !== preferences.invitation) {
          // A new code is worth trying at once, however often the old one failed.
          const tokens = { at: now(), failures: 0, fault: null };
          await update(writer, SCHEDULE, (schedule) => schedule && { ...schedule, tokens });
        }
        return forgetDisallowed(writer, { ...preferences, ...settings });
      });
      return Settings.parse(changed);
    },
    async exportSettings() {
      return JSON.stringify(Export.parse({ ...(await vault.preferences()), version: 1 }), null, 2);
    },
    async importSettings(json) {
      if (json.length > MAX_EXPORT_LENGTH) {
        throw new Refusal(
          'too_large',
          `a settings file has at most ${MAX_EXPORT_LENGTH} characters`,
        );
      }
      const { version: _, ...imported } = parseJson(Export, json, 'the settings file');
      const ticked = build === 'learned' ? imported.ticked : [];
      await vault.change((writer, preferences) =>
        forgetDisallowed(writer, { ...preferences, ...imported, ticked }),
      );
    },
  };
}

/** Forgets what these preferences would not have let the device learn, and returns them. */
export async function forgetDisallowed(
  writer: Writer,
  preferences: Preferences,
): Promise<Preferences> {
  const { learnFromHistory, learnFromSearches, excludedSites } = preferences;
  await forgetVisits(
    writer,
    ({ site }) => !learnFromHistory || excludedSites.some((host) => isOnDomain(host, site)),
  );
  await forgetSearches(writer, () => !learnFromSearches);
  return preferences;
}
