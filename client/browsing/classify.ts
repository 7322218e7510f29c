// The topics of a page: by its host, else by the keywords of its title, else none.
import { parse } from 'tldts';
import { isSensitiveHost, isSensitiveText } from '../../protocol/sensitive.ts';
import type { HostTable, Topic } from '../../protocol/taxonomy.ts';
import { phrasesOf, wordsOf } from '../../protocol/words.ts';
import type { Evidence } from '../store/profile.ts';

const MAX_URL_LENGTH = 8192;
const MAX_TITLE_LENGTH = 300;
/** A title that suggests more is a portal's, and says nothing of the reader. */
const MAX_TITLE_TOPICS = 3;
/** Titles there are people's messages and documents. */
const PERSONAL_HOST = /^(mail|webmail|outlook|inbox|calendar|docs|drive|chat|messages|web)\./;

export interface Page {
  url: URL;
  /** The registrable domain. */
  site: string;
  /** The site without its suffix. */
  brand: string;
}

/** Null unless it is a web page on the public internet: no IP address, no intranet name. */
export function publicPage(address: string): Page | null {
  const url = webAddress(address);
  if (!url) return null;
  const { domain, domainWithoutSuffix, isIcann, isPrivate } = parse(url.hostname, {
    allowPrivateDomains: true,
  });
  // Names under .example and .test are reserved for examples, and so are nobody's intranet.
  const known = isIcann || isPrivate || /\.(example|test)$/.test(url.hostname);
  if (!domain || !domainWithoutSuffix || !known || domain.endsWith('.arpa')) return null;
  return { url, site: domain, brand: domainWithoutSuffix };
}

export function webAddress(address: string): URL | null {
  if (address.length > MAX_URL_LENGTH || !URL.canParse(address)) return null;
  const url = new URL(address);
  return url.protocol === 'https:' || url.protocol === 'http:' ? url : null;
}

export type Classifier = (page: Page, title: string) => Pick<Evidence, 'topics' | 'by'> | null;

/** A later table's topics for a host replace an earlier one's. Any table can mark it sensitive. */
export function createClassifier(
  tables: readonly HostTable[],
  topics: readonly Topic[],
): Classifier {
  const sensitive = new Set(tables.flatMap((table) => table.sensitive));
  const byHost = new Map(tables.flatMap((table) => [...invert(Object.entries(table.hosts))]));
  const byKeyword = invert(
    topics.map(({ path, keywords }) => [path, keywords.map((text) => wordsOf(text).join(' '))]),
  );

  return ({ url, site }, fullTitle) => {
    const title = fullTitle.slice(0, MAX_TITLE_LENGTH);
    const hosts = hostAndParents(url.hostname, site);
    if (
      hosts.some((host) => sensitive.has(host)) ||
      isSensitiveHost(url.hostname) ||
      isSensitiveText(`${title} ${url.pathname} ${[...url.searchParams.values()].join(' ')}`)
    ) {
      return null;
    }

    const listed = hosts.map((host) => byHost.get(host)).find(Boolean);
    if (listed) return { topics: listed, by: 'host' };
    if (PERSONAL_HOST.test(url.hostname)) return null;
    const found = new Set(phrasesOf(title).flatMap((phrase) => byKeyword.get(phrase) ?? []));
    return found.size > 0 && found.size <= MAX_TITLE_TOPICS
      ? { topics: [...found], by: 'title' }
      : null;
  };
}

/** From the host down to its site. */
function hostAndParents(host: string, site: string): string[] {
  return host
    .split('.')
    .map((_, start, labels) => labels.slice(start).join('.'))
    .filter((name) => name.length >= site.length);
}

function invert(lists: readonly [string, string[]][]): Map<string, string[]> {
  const paths = new Map<string, string[]>();
  for (const [path, items] of lists) {
    for (const item of items) paths.set(item, [...(paths.get(item) ?? []), path]);
  }
  return paths;
}
