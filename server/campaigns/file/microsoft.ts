// Microsoft Advertising's bulk files. `Type` names each row, and `Parent Id` links it upwards.
import { z } from 'zod';
import { quote, withoutPointZero } from '../../../host/cells.ts';
import type { TableRow } from '../../../host/table.ts';
import { parseJson } from '../../../protocol/parse.ts';
import type { Cell, Draft, Findings } from './draft.ts';
import { budgetCells, CANNOT_HONOUR, inheritDrafts, type VendorRow } from './inherit.ts';
import type { CampaignSheet, Columns } from './sheet.ts';

const SETTINGS: Columns = {
  status: ['Status'],
  start: ['Start Date'],
  end: ['End Date'],
  cpm: ['Cpm Bid'],
  cpc: ['Cpc Bid'],
  languages: ['Language'],
};

const AD: Columns = {
  ...SETTINGS,
  ad_id: ['Id'],
  headline: ['Title Part 1', 'Headline', 'Headlines', 'Title'],
  description: ['Text', 'Description', 'Descriptions'],
  advertiser: ['Business Name'],
  url: ['Final Url', 'Destination Url'],
  image: ['image'],
  topics: ['topics'],
};

const AD_TYPE = /^(?:text|expanded text|responsive|responsive search) ad$/;
const NARROWING =
  /negative|radius|\bage criterion|gender|company|industry|job function|(?:audience|list) association/;
const Assets = z.array(z.object({ text: z.string(), pinnedField: z.string().nullish() })).min(1);

export function isMicrosoftBulk(sheet: CampaignSheet): boolean {
  return (
    sheet.has('Type') &&
    (sheet.has('Parent Id') ||
      sheet.has('Title Part 1') ||
      /^format version$/i.test(sheet.rows[0]?.cells[0] ?? ''))
  );
}

export function microsoftDrafts(sheet: CampaignSheet, findings: Findings): Draft[] {
  const typeOf = (row: TableRow): string => sheet.cell(row, 'Type')?.text.toLowerCase() ?? '';
  const version = sheet.rows.find((row) => typeOf(row) === 'format version');
  if (version && !checkVersion(sheet, version, findings)) return [];

  const parents = new Map<string, TableRow>();
  for (const row of sheet.rows.filter((one) => /^(?:campaign|ad group)$/.test(typeOf(one)))) {
    const id = sheet.cell(row, 'Id');
    if (id) parents.set(`${typeOf(row)} ${whole(id)}`, row);
  }
  const parentOf = (row: TableRow, type: string): TableRow | undefined =>
    parents.get(`${type} ${whole(sheet.cell(row, 'Parent Id'))}`);

  const rows = sheet.rows.flatMap((row): VendorRow[] => {
    const type = typeOf(row);
    const cells = row === version ? null : cellsOf(sheet, row, type, findings);
    if (!cells) return [];

    const inGroup = !type.startsWith('campaign');
    const groupRow = type === 'ad group' ? row : inGroup ? parentOf(row, 'ad group') : undefined;
    const campaignRow =
      type === 'campaign'
        ? row
        : inGroup
          ? groupRow && parentOf(groupRow, 'campaign')
          : parentOf(row, 'campaign');
    const named = (column: string, ...from: (TableRow | undefined)[]): Cell | undefined =>
      from.map((one) => one && sheet.cell(one, column)).find(Boolean);
    const campaign = named('Campaign', campaignRow, groupRow, row);
    const group = inGroup ? named('Ad Group', groupRow, row) : undefined;
    const parent = sheet.cell(row, 'Parent Id');
    if (parent && type !== 'campaign' && !(campaign && (group || !inGroup))) {
      findings.error(
        parent,
        `no row of this file has the Id ${quote(parent.text)}; add the row of its ${inGroup && !group ? 'ad group' : 'campaign'}, or fill in that name`,
      );
      return [];
    }

    const kind = AD_TYPE.test(type)
      ? 'ad'
      : type === 'campaign'
        ? 'campaign'
        : type === 'ad group'
          ? 'group'
          : 'criterion';
    const [urlSuffix, strategy] = [
      sheet.cell(row, 'Final Url Suffix'),
      sheet.cell(row, 'Bid Strategy Type'),
    ];
    return [{ row: row.row, kind, campaign, group, cells, urlSuffix, strategy }];
  });
  return inheritDrafts(rows, findings);
}

function whole(cell: Cell | undefined): string | undefined {
  return cell && withoutPointZero(cell.text);
}

function checkVersion(sheet: CampaignSheet, row: TableRow, findings: Findings): boolean {
  const version = sheet.cell(row, 'Name');
  if (version && Number.parseInt(version.text, 10) > 6) {
    findings.error(
      version,
      `format version ${version.text} is newer than this release reads; export version 6.0`,
    );
    return false;
  }
  if (version || !sheet.has('Name') || row.cells.filter(Boolean).length === 1) return true;
  findings.error(
    { row: row.row, column: null },
    'the format version is not under "Name", so values sit under the wrong headers; export the file again, or line its cells up with the header',
  );
  return false;
}

/** Null for a row that is not used. */
function cellsOf(
  sheet: CampaignSheet,
  row: TableRow,
  type: string,
  findings: Findings,
): Draft['cells'] | null {
  const status = sheet.cells(row, { status: ['Status'] });
  if (type === 'campaign' || type === 'ad group') {
    const budget = budgetCells(sheet.cell(row, 'Budget'), sheet.cell(row, 'Budget Type'), findings);
    return { ...sheet.cells(row, SETTINGS), ...budget };
  }
  if (AD_TYPE.test(type)) return adCells(sheet.cells(row, AD), findings);
  if (type === 'keyword') return { ...status, ...sheet.cells(row, { keywords: ['Keyword'] }) };

  const isLive = !/^(?:deleted|paused)$/i.test(status.status?.text ?? '');
  const place = sheet.cell(row, 'Type') ?? { row: row.row, column: 'Type' };
  const target = sheet.cell(row, 'Target');
  if (NARROWING.test(type)) {
    if (isLive) findings.error(place, CANNOT_HONOUR);
  } else if (type.endsWith('daytime criterion')) {
    const [from, to] = ['From', 'To'].map((end) =>
      ['Hour', 'Minute']
        .map((unit) => (whole(sheet.cell(row, `${end} ${unit}`)) ?? '0').padStart(2, '0'))
        .join(':'),
    );
    return {
      ...status,
      schedule: { row: row.row, column: 'Target', text: `${target?.text ?? ''} ${from}-${to}` },
    };
  } else if (type.endsWith('location criterion')) {
    // Downloads name the place beside its id.
    const name = /^country$/i.test(sheet.cell(row, 'Sub Type')?.text ?? '')
      ? sheet.cell(row, 'Name')
      : undefined;
    const country = /^\d*$/.test(whole(target) ?? '') ? name : target;
    if (country) return { ...status, countries: country };
    if (isLive)
      findings.error(
        target ?? place,
        `${quote(target?.text ?? '')} is a vendor's location id; replace it with an ISO country code such as "DE"`,
      );
  } else {
    findings.warnOnce(place, `rows of the type ${quote(type)} are ignored`);
  }
  return null;
}

function adCells({ ad_id, ...cells }: Draft['cells'], findings: Findings): Draft['cells'] {
  for (const field of ['headline', 'description'] as const) {
    const cell = cells[field];
    if (!cell || !/^\[\s*\{/.test(cell.text)) continue;
    try {
      const assets = parseJson(Assets, cell.text, field);
      const first = assets.find(({ pinnedField }) => pinnedField?.endsWith('1')) ?? assets[0];
      if (assets.length > 1)
        findings.warnOnce(cell, `a card has one ${field}: the one pinned first, or else the first`);
      cells[field] = { ...cell, text: first?.text ?? '' };
    } catch {
      findings.error(cell, 'is not a list like [{"text":"…"}]; write the plain text instead');
      cells[field] = { ...cell, text: '…' };
    }
  }
  // A negative id only links the rows of one file.
  return ad_id && !ad_id.text.startsWith('-')
    ? { ...cells, ad_id: { ...ad_id, text: whole(ad_id) ?? '' } }
    : cells;
}
