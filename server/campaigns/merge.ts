// Lays one row's values over the ad that it names, and checks what no single cell shows.

import { quote } from '../../host/cells.ts';
import type { Field } from '../../protocol/campaign-file.ts';
import type { Targeting } from '../../protocol/catalog.ts';
import type { Price } from '../../protocol/money.ts';
import { dateOf } from '../../protocol/time.ts';
import type { AdContent } from '../store/ads.ts';
import { type Findings, placeOf } from './file/draft.ts';
import type { Edit } from './file/values.ts';

const TARGETING = {
  start: 'firstDay',
  end: 'lastDay',
  countries: 'countries',
  languages: 'languages',
  schedule: 'schedule',
  topics: 'topics',
  not_topics: 'notTopics',
  keywords: 'keywords',
  cap_day: 'capDay',
  cap_week: 'capWeek',
  cap_total: 'capTotal',
} as const satisfies Partial<Record<Field, keyof Targeting>>;

/** What a new ad starts from. */
export function blankContent(advertiser: string, price: Price | null): AdContent {
  const text = { headline: '', description: '', advertiser, url: '' };
  return { group: '', text, image: null, targeting: {}, conversionUrl: null, price, agreed: null };
}

function kept<T>(value: T | undefined, old: T): T {
  return value === undefined ? old : value;
}

/** The ad's content after the edit, but for its image; null if that is no valid ad. */
export function mergeContent(old: AdContent, edit: Edit, findings: Findings): AdContent | null {
  const { values } = edit;
  let good = true;
  const refuse = (field: Field, message: string): void => {
    findings.error(placeOf(edit, field), message);
    good = false;
  };

  const text = {
    headline: kept(values.headline, old.text.headline) ?? '',
    description: kept(values.description, old.text.description) ?? '',
    advertiser: values.advertiser ?? old.text.advertiser,
    url: kept(values.url, old.text.url) ?? '',
  };
  if (!text.headline) refuse('headline', 'is missing; give the ad a headline');
  if (!text.url) refuse('url', 'is missing; give the https address of the landing page');

  const targeting: Targeting = {};
  for (const [field, key] of Object.entries(TARGETING)) {
    const value = kept<unknown>(values[field as Field], old.targeting[key]);
    if (value !== null && value !== undefined) Object.assign(targeting, { [key]: value });
  }
  const { firstDay = 0, lastDay = Number.POSITIVE_INFINITY } = targeting;
  if (lastDay < firstDay) {
    refuse(
      'end',
      `${dateOf(lastDay)} is before the start, ${dateOf(firstDay)}; correct one of them`,
    );
  }
  const both = targeting.topics?.find((topic) => targeting.notTopics?.includes(topic));
  if (both) refuse('not_topics', `${quote(both)} is also in topics; keep it in one of them`);

  if (values.cpm && values.cpc) refuse('cpc', 'the ad also has a cpm; keep one of the two prices');
  let conversionUrl = kept(values.conversion_url, old.conversionUrl);
  if (conversionUrl && text.url) {
    if (conversionUrl.startsWith('/')) conversionUrl = new URL(text.url).origin + conversionUrl;
    if (!isOnSite(conversionUrl, text.url) || conversionUrl.length > 500) {
      const example = `${new URL(text.url).origin}/thanks*`;
      refuse('conversion_url', `is not a page of the landing site; write it like ${example}`);
    }
  }
  const group = kept(values.group, old.group) ?? '';
  const price = mergePrice(old.price, edit);
  return good ? { ...old, group, text, targeting, conversionUrl, price } : null;
}

/** A price of 0 is how vendors write a bid that is not set. */
function mergePrice(old: Price | null, { values }: Edit): Price | null {
  if (values.cpm) return { basis: 'cpm', micros: values.cpm };
  if (values.cpc) return { basis: 'cpc', micros: values.cpc };
  return old && values[old.basis] === undefined ? old : null;
}

function isOnSite(pattern: string, landing: string): boolean {
  if (!/^https?:\/\//.test(pattern) || !URL.canParse(pattern)) return false;
  const [host = '', site = ''] = [pattern, landing].map((url) =>
    new URL(url).hostname.replace(/^www\./, ''),
  );
  return host === site || host.endsWith(`.${site}`) || site.endsWith(`.${host}`);
}
