// Stored ads and campaigns written back as a file's cells: for diffs, forms and exports.
import { toCsv } from '../../host/csv.ts';
import { type Cells, type Change, FIELDS } from '../../protocol/campaign-file.ts';
import { decimalOf } from '../../protocol/money.ts';
import { dateOf } from '../../protocol/time.ts';
import type { Ad } from '../store/ads.ts';
import type { Campaign } from '../store/campaigns.ts';
import { writeSchedule } from './file/audience.ts';

/** An amount that reads back the same in any file: 1.234 could be thousands, but 1.2340 cannot. */
function amountCell(micros: number): string {
  return decimalOf(micros).replace(/\.\d{3}$/, '$&0');
}

export function adCells({ key, status, content }: Pick<Ad, 'key' | 'status' | 'content'>): Cells {
  const { group, text, image, targeting, conversionUrl, price } = content;
  const { firstDay, lastDay, schedule } = targeting;
  return {
    group,
    ad_id: key,
    status,
    ...text,
    image: image?.name ?? '',
    start: firstDay === undefined ? '' : dateOf(firstDay),
    end: lastDay === undefined ? '' : dateOf(lastDay),
    cpm: price?.basis === 'cpm' ? amountCell(price.micros) : '',
    cpc: price?.basis === 'cpc' ? amountCell(price.micros) : '',
    languages: targeting.languages?.join('; ') ?? '',
    countries: targeting.countries?.join('; ') ?? '',
    schedule: schedule ? writeSchedule(schedule) : '',
    topics: targeting.topics?.join('; ') ?? '',
    not_topics: targeting.notTopics?.join('; ') ?? '',
    keywords: targeting.keywords?.join('; ') ?? '',
    conversion_url: conversionUrl ?? '',
    cap_day: String(targeting.capDay ?? ''),
    cap_week: String(targeting.capWeek ?? ''),
    cap_total: String(targeting.capTotal ?? ''),
  };
}

export function campaignCells({ status, budget, daily_budget }: Campaign): Cells {
  return {
    status,
    budget: budget === null ? '' : amountCell(budget),
    daily_budget: daily_budget === null ? '' : amountCell(daily_budget),
  };
}

export function changedFields(before: Cells, after: Cells): Change['fields'] {
  return FIELDS.map((field) => ({
    field,
    from: before[field] ?? '',
    to: after[field] ?? '',
  })).filter(({ from, to }) => from !== to);
}

/** A file that changes nothing when it is imported again. */
export function campaignFileOf(campaigns: { campaign: Campaign; ads: Ad[] }[]): string {
  const rows = campaigns.flatMap(({ campaign, ads }) =>
    ads.map(
      (ad): Cells => ({ ...campaignCells(campaign), ...adCells(ad), campaign: campaign.name }),
    ),
  );
  return toCsv([FIELDS, ...rows.map((cells) => FIELDS.map((field) => cells[field] ?? ''))]);
}
