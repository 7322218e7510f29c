// Google Ads Editor's files, whose rows are told apart by which cells they fill.
import type { Draft, Findings } from './draft.ts';
import { OUR_COLUMNS } from './flat.ts';
import { budgetCells, CANNOT_HONOUR, inheritDrafts, type VendorRow } from './inherit.ts';
import type { CampaignSheet, Columns } from './sheet.ts';

/** Headers that only this format has. */
export const GOOGLE_SIGNS = [
  'Headline 1',
  'Description Line 1',
  'Description 1',
  'Campaign Status',
  'Ad Group Status',
  'Campaign daily budget',
  'Budget type',
  'Criterion Type',
];

const COLUMNS: Columns = {
  ...OUR_COLUMNS,
  campaign: [],
  group: [],
  status: ['Ad status', 'Status'],
  headline: ['Headline 1', 'Headline', 'Short headline'],
  description: ['Description 1', 'Description Line 1', 'Description'],
  budget: ['Total budget', 'Campaign total budget'],
  daily_budget: ['Daily budget', 'Campaign daily budget'],
  languages: ['Languages', 'Language targeting', 'Language'],
  countries: ['Location', 'Location ID', 'countries'],
  topics: ['Interest categories', 'topics', 'Topic'],
};

const OTHER_TARGETING = [
  'Age',
  'Gender',
  'Parental status',
  'Household income',
  'Placement',
  'Website',
  'Audience',
  'Audience segment',
  'Radius',
];

export function googleDrafts(sheet: CampaignSheet, findings: Findings): Draft[] {
  const rows = sheet.rows.flatMap((row): VendorRow[] => {
    const criterion = sheet.cell(row, 'Criterion Type', 'Type', 'Match type');
    const other = sheet.cell(row, ...OTHER_TARGETING);
    const refused = criterion && /negative|exclu/i.test(criterion.text) ? criterion : other;
    const cells = sheet.cells(row, COLUMNS);
    if (
      refused &&
      !/^all\b/i.test(refused.text) &&
      !/^(?:paused|removed)$/i.test(cells.status?.text ?? '')
    ) {
      findings.error(refused, CANNOT_HONOUR);
    }
    if (refused && !cells.headline) return [];

    const budget = budgetCells(sheet.cell(row, 'Budget'), sheet.cell(row, 'Budget type'), findings);
    const group = sheet.cell(row, 'Ad Group');
    const isSetting =
      Object.keys(budget).length > 0 || (cells.budget ?? cells.daily_budget ?? cells.languages);
    const isCriterion =
      cells.keywords ??
      ((cells.countries ?? cells.topics ?? cells.schedule) &&
        !isSetting &&
        !(cells.cpm ?? cells.cpc));
    const isAd = cells.headline ?? cells.description ?? (cells.url && !cells.keywords);
    // On other rows, the id is the campaign's or the criterion's.
    if (!isAd) delete cells.ad_id;
    return [
      {
        row: row.row,
        kind: isAd ? 'ad' : isCriterion ? 'criterion' : group ? 'group' : 'campaign',
        campaign: sheet.cell(row, 'Campaign'),
        group,
        cells: { ...budget, ...cells },
        campaignStatus: sheet.cell(row, 'Campaign Status'),
        groupStatus: sheet.cell(row, 'Ad Group Status'),
        urlSuffix: sheet.cell(row, 'Final URL suffix'),
        strategy: sheet.cell(row, 'Bid Strategy Type'),
      },
    ];
  });
  return inheritDrafts(rows, findings);
}
