// The Interests screen and the card's menu.
import { TopicPath } from '../../protocol/catalog.ts';
import { Refusal } from '../../protocol/errors.ts';
import { parse } from '../../protocol/parse.ts';
import { isWithin } from '../../protocol/taxonomy.ts';
import type { Tab, TabOptions } from '../api/tab.ts';
import { forgetSearches, forgetVisits } from '../forget.ts';
import type { Placement } from '../store/counting.ts';
import { MAX_BLOCKS, Preferences } from '../store/preferences.ts';
import type { Vault } from '../store/vault.ts';
import { isBlocked, TOP_SCORE } from '../targeting/interests.ts';
import { loadTopics } from '../targeting/topics.ts';
import { loadViewer } from '../targeting/viewer.ts';
import { findPlacement } from './place.ts';
import { forgetDisallowed } from './settings.ts';

type InterestsApi = Pick<
  Tab,
  | 'interests'
  | 'setTopic'
  | 'excludeSite'
  | 'forgetSearch'
  | 'hideAd'
  | 'blockAdvertiser'
  | 'unblock'
>;

export function interestsApi(vault: Vault, options: TabOptions): InterestsApi {
  async function block(
    list: 'hiddenAds' | 'blockedAdvertisers',
    id: string,
    entryOf: (placement: Placement) => { id: string; name: string },
  ): Promise<void> {
    await vault.change(async (writer, preferences) => {
      const placement = await findPlacement(writer, id);
      if (!placement) throw new Refusal('not_found', 'this ad is no longer on the device');
      const entry = entryOf(placement);
      const others = preferences[list].filter((item) => item.id !== entry.id);
      return { ...preferences, [list]: [...others, entry].slice(-MAX_BLOCKS) };
    });
  }

  return {
    hideAd: (id) => block('hiddenAds', id, ({ label }) => ({ id: label.ad, name: label.headline })),
    blockAdvertiser: (id) =>
      block('blockedAdvertisers', id, ({ advertiser, label, host }) => ({
        id: advertiser,
        name: label.advertiser || host.slice(0, 200),
      })),
    async unblock(id) {
      await vault.change(async (_, preferences) => ({
        ...preferences,
        hiddenAds: preferences.hiddenAds.filter((item) => item.id !== id),
        blockedAdvertisers: preferences.blockedAdvertisers.filter((item) => item.id !== id),
      }));
    },

    interests: () =>
      vault.read(async (reader, preferences) => {
        const { topics, ticked, searches } = await loadViewer(reader, options, preferences, null);
        const known = options.build === 'learned' ? await loadTopics(reader) : [];
        return {
          topics: known.map(({ path, name }) => ({
            path,
            name,
            ticked: ticked.includes(path),
            blocked: isBlocked(path, preferences),
            sites: topics.get(path)?.sites ?? [],
            score: (topics.get(path)?.score ?? 0) / TOP_SCORE,
          })),
          searches: searches.toReversed(),
          excludedSites: preferences.excludedSites,
          hiddenAds: preferences.hiddenAds,
          blockedAdvertisers: preferences.blockedAdvertisers,
        };
      }),

    async setTopic(path, choice) {
      parse(TopicPath, path, 'the topic');
      if (options.build === 'contextual' && choice === 'ticked') {
        throw new Refusal('forbidden', 'this build does not choose ads by interest');
      }
      await vault.change(async (writer, preferences) => {
        const within = (topic: string): boolean => isWithin(topic, path);
        if (choice !== 'ticked') await forgetVisits(writer, ({ topics }) => topics.some(within));
        const ticked = preferences.ticked.filter((topic) =>
          choice === 'blocked' ? !within(topic) : topic !== path,
        );
        const blockedTopics = preferences.blockedTopics.filter((topic) => topic !== path);
        if (choice === 'ticked') ticked.push(path);
        if (choice === 'blocked') blockedTopics.push(path);
        return parse(Preferences, { ...preferences, ticked, blockedTopics }, 'the topics');
      });
    },

    async excludeSite(site, excluded) {
      const host = hostOf(site);
      await vault.change((writer, preferences) => {
        const excludedSites = preferences.excludedSites.filter((item) => item !== host);
        if (excluded) excludedSites.push(host);
        const changed = parse(Preferences, { ...preferences, excludedSites }, 'the sites');
        return forgetDisallowed(writer, changed);
      });
    },

    forgetSearch: (search) =>
      vault.write((writer) => forgetSearches(writer, (text) => text === search)),
  };
}

function hostOf(site: string): string {
  const text = site.trim();
  const address = text.includes('://') ? text : `https://${text}`;
  const host = URL.canParse(address) ? new URL(address).hostname : '';
  if (!/^[\w-]+(\.[\w-]+)+$/.test(host)) {
    throw new Refusal('bad_request', 'a site needs a name such as example.org');
  }
  return host.replace(/^www\.(?=.+\.)/, '');
}
