// Searches, as the words that were searched for.
import { isSensitiveText } from '../../protocol/sensitive.ts';
import { wordsOf } from '../../protocol/words.ts';
import type { Page } from './classify.ts';

const MAX_QUERY_LENGTH = 200;

/** The parameter in which each search engine carries its query. */
const QUERY_PARAMETERS = new Map([
  ['baidu', 'wd'],
  ['bing', 'q'],
  ['brave', 'q'],
  ['duckduckgo', 'q'],
  ['ecosia', 'q'],
  ['google', 'q'],
  ['kagi', 'q'],
  ['mojeek', 'q'],
  ['qwant', 'q'],
  ['startpage', 'query'],
  ['yahoo', 'p'],
  ['yandex', 'text'],
]);

/** The query, if the page is a search engine's results. */
export function queryOf({ url, brand }: Page): string | null {
  const parameter = QUERY_PARAMETERS.get(brand);
  const results = /^\/(s|search|sp\/search|do\/search|html)?\/?$/.test(url.pathname);
  return parameter && results ? url.searchParams.get(parameter) : null;
}

/** What is kept of a query. Null for a sensitive one, and for pasted text or a mail address. */
export function searchText(query: string): string | null {
  if (query.length > MAX_QUERY_LENGTH || query.includes('@') || isSensitiveText(query)) return null;
  return wordsOf(query).join(' ') || null;
}
