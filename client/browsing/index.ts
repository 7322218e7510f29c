import { parseJson } from '../../protocol/parse.ts';
import { inSequence } from '../../protocol/sequence.ts';
import { type HostTable, Taxonomy } from '../../protocol/taxonomy.ts';
import { dayOf } from '../../protocol/time.ts';
import { withBuiltInTopics } from '../../protocol/topics.ts';
import type { Browsing, BrowsingOptions, Visit } from '../api/browsing.ts';
import { openLeads } from '../events.ts';
import { forgetSearches, forgetVisits, isOnDomain } from '../forget.ts';
import { digest } from '../random.ts';
import { FILES } from '../store/network.ts';
import { isPaused, type Preferences } from '../store/preferences.ts';
import { type Evidence, OPERATOR_TOPICS, type Search } from '../store/profile.ts';
import { load, loadBytes } from '../store/record.ts';
import type { Writer } from '../store/storage.ts';
import { NewerStore, openVault } from '../store/vault.ts';
import { isBlocked } from '../targeting/interests.ts';
import { type Classifier, createClassifier, publicPage, webAddress } from './classify.ts';
import { convert, matchesUrl } from './conversions.ts';
import { learnSearches, learnVisits } from './learn.ts';
import { queryOf, searchText } from './searches.ts';

export function createBrowsing(options: BrowsingOptions): Browsing {
  const vault = openVault(options);
  const { now } = options;
  let defaultHosts: HostTable | undefined;
  let built: { file: string | undefined; classify: Classifier } | undefined;

  const learns = (
    preferences: Preferences,
    from: 'learnFromHistory' | 'learnFromSearches',
  ): boolean =>
    options.build === 'learned' &&
    preferences.consent === 'yes' &&
    preferences[from] &&
    !isPaused(preferences, now());

  /** Null while history is not learned from. */
  async function classifier(): Promise<Classifier | null> {
    const wanted = await vault.read(async (reader, preferences) => {
      if (!learns(preferences, 'learnFromHistory')) return null;
      const file = (await load(reader, OPERATOR_TOPICS))?.file;
      return {
        file,
        bytes: file && file !== built?.file ? await loadBytes(reader, FILES + file) : null,
      };
    });
    if (!wanted) return null;
    if (built && built.file === wanted.file) return built.classify;

    const taxonomy = wanted.bytes ? readTaxonomy(wanted.bytes) : undefined;
    // Without the operator's list of sensitive hosts, it is safer to learn nothing.
    if (wanted.file && !taxonomy) return null;
    defaultHosts ??= await options.defaultHosts?.();
    const tables = [defaultHosts, taxonomy].filter((table) => table !== undefined);
    const classify = createClassifier(tables, withBuiltInTopics(taxonomy?.topics ?? []));
    built = { file: wanted.file, classify };
    return classify;
  }

  async function learn(
    writer: Writer,
    preferences: Preferences,
    visits: readonly Visit[],
    classify: Classifier | null,
  ): Promise<void> {
    const evidence: Evidence[] = [];
    const searches: Search[] = [];
    for (const { url, title = '', at = now() } of visits) {
      const page = publicPage(url);
      const excluded = (host: string): boolean => isOnDomain(page?.url.hostname ?? '', host);
      if (!page || preferences.excludedSites.some(excluded)) continue;
      const query = queryOf(page);
      const text = query && searchText(query);
      if (text) searches.push({ text, at });
      const found = query === null && classify?.(page, title);
      const topics = found ? found.topics.filter((path) => !isBlocked(path, preferences)) : [];
      if (found && topics.length > 0) {
        evidence.push({ site: page.site, day: dayOf(at), page: digest(url), topics, by: found.by });
      }
    }
    if (evidence.length > 0 && learns(preferences, 'learnFromHistory')) {
      await learnVisits(writer, evidence, now());
    }
    if (searches.length > 0 && learns(preferences, 'learnFromSearches')) {
      await learnSearches(writer, searches, now());
    }
  }

  // In the order of the calls, so that a visit still being classified cannot outlive its clearing.
  const queue = inSequence();
  const inTurn = <T>(otherwise: T, body: () => Promise<T>): Promise<T> =>
    queue(body).catch(NewerStore.gives(otherwise));

  return {
    visited: (visits) =>
      inTurn(undefined, async () => {
        const classify = await classifier();
        await vault.write(async (writer, preferences) => {
          if (preferences.consent !== 'yes') return;
          await learn(writer, preferences, visits, classify);
          if ((await openLeads(writer, now())).length === 0) return;
          for (const { url: address, at = now() } of visits) {
            const url = webAddress(address);
            if (!url) continue;
            await convert(writer, url, at, ({ conversionUrl }) =>
              Boolean(conversionUrl && matchesUrl(conversionUrl, url)),
            );
          }
        });
      }),

    searched: (query) =>
      inTurn(undefined, () =>
        vault.write(async (writer, preferences) => {
          const text = learns(preferences, 'learnFromSearches') && searchText(query);
          if (text) await learnSearches(writer, [{ text, at: now() }], now());
        }),
      ),

    forget: (urls) =>
      inTurn(undefined, () =>
        vault.write(async (writer) => {
          const cleared = urls === 'all' ? [] : urls;
          const pages = new Set(cleared.map(digest));
          const searches = new Set(cleared.map(searchAt));
          await forgetVisits(writer, ({ page }) => urls === 'all' || pages.has(page));
          await forgetSearches(writer, (text) => urls === 'all' || searches.has(text));
        }),
      ),

    conversionSites: () =>
      inTurn([], async () => {
        const leads = await vault.read((reader) => openLeads(reader, now()));
        return [...new Set(leads.map(({ host }) => host))];
      }),

    sawConversionTag: (address, content) =>
      inTurn(false, () =>
        vault.write(async (writer, { consent }) => {
          const url = webAddress(address);
          const wanted = content.trim();
          if (!url || consent !== 'yes') return false;
          return convert(
            writer,
            url,
            now(),
            ({ campaign }) => wanted === '' || wanted === campaign,
          );
        }),
      ),
  };
}

function searchAt(url: string): string | null {
  const page = publicPage(url);
  return searchText((page && queryOf(page)) ?? '');
}

function readTaxonomy(bytes: Uint8Array): Taxonomy | undefined {
  try {
    return parseJson(Taxonomy, bytes, 'the taxonomy');
  } catch {
    return undefined;
  }
}
