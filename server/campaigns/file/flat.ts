// Formats with one row for each ad: ours, and EthicalAds'.
import type { Draft } from './draft.ts';
import type { CampaignSheet, Columns } from './sheet.ts';

/** Our own names come first. The others are what people and vendors call the same thing. */
export const OUR_COLUMNS: Required<Columns> = {
  campaign: ['campaign', 'Campaign name'],
  group: ['group', 'Ad group'],
  ad_id: ['ad_id', 'ID'],
  status: ['status'],
  headline: ['headline', 'Title'],
  description: ['description', 'Text'],
  advertiser: ['advertiser', 'Business name'],
  url: ['url', 'Final URL', 'Landing URL', 'Link URL'],
  image: ['image'],
  start: ['start', 'Start date'],
  end: ['end', 'End date'],
  daily_budget: ['daily_budget'],
  budget: ['budget', 'Total budget'],
  cpm: ['cpm', 'Max CPM'],
  cpc: ['cpc', 'Max CPC'],
  languages: ['languages', 'Language'],
  countries: ['countries', 'Country'],
  schedule: ['schedule', 'Ad schedule'],
  topics: ['topics', 'Topic', 'topic_id'],
  not_topics: ['not_topics'],
  keywords: ['keywords', 'Keyword'],
  conversion_url: ['conversion_url'],
  cap_day: ['cap_day'],
  cap_week: ['cap_week'],
  cap_total: ['cap_total'],
};

/** Its files have no campaign, price or budget, so ours may be added to them. */
export const ETHICALADS_COLUMNS: Columns = {
  ...OUR_COLUMNS,
  ad_id: ['ad_id', 'Name'],
  status: ['status', 'Live'],
  description: ['description', 'Content'],
};

export function flatDrafts(sheet: CampaignSheet, columns: Columns): Draft[] {
  return sheet.rows.map((row) => ({ row: row.row, cells: sheet.cells(row, columns) }));
}
