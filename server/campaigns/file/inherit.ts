// Vendors spread one campaign over many rows. This gives each ad what its group and campaign say.

import { quote } from '../../../host/cells.ts';
import type { Field } from '../../../protocol/campaign-file.ts';
import { nameKey } from '../../store/ids.ts';
import type { Cell, Draft, Findings } from './draft.ts';
import { readStatus } from './values.ts';

type Cells = Draft['cells'];

export interface VendorRow {
  row: number;
  /** A criterion adds to a list of its group or campaign: one keyword, place or time. */
  kind: 'campaign' | 'group' | 'criterion' | 'ad';
  campaign: Cell | undefined;
  group: Cell | undefined;
  /** `status` is the row's own. */
  cells: Cells;
  campaignStatus?: Cell | undefined;
  groupStatus?: Cell | undefined;
  urlSuffix: Cell | undefined;
  strategy: Cell | undefined;
}

/** What the rows of one campaign, or of one group, say. */
interface Level extends Pick<VendorRow, 'row' | 'campaign' | 'cells' | 'urlSuffix' | 'strategy'> {
  isCampaign: boolean;
  status: Cell | undefined;
  /** The first business name among its ads; undefined while it has no ad. */
  account?: string | null;
}

const LISTS: Exclude<Field, 'status'>[] = ['keywords', 'countries', 'schedule', 'topics'];

export function inheritDrafts(rows: VendorRow[], findings: Findings): Draft[] {
  const levels = new Map<string, Level>();
  const levelOf = ({ row, campaign }: VendorRow, group?: Cell): Level => {
    const key = JSON.stringify([campaign?.text ?? '', group?.text ?? ''].map(nameKey));
    const blank = { cells: {}, status: undefined, urlSuffix: undefined, strategy: undefined };
    const level = levels.get(key) ?? { row, campaign, isCampaign: !group, ...blank };
    levels.set(key, level);
    return level;
  };

  for (const row of rows) {
    const [campaign, own] = [levelOf(row), levelOf(row, row.group)];
    campaign.status ??= row.campaignStatus;
    if (row.group) own.status ??= row.groupStatus;
    const { status, ...cells } = row.cells;
    if (row.kind === 'ad') {
      campaign.account ??= cells.advertiser?.text ?? null;
      own.account ??= null;
    } else if (row.kind !== 'criterion') {
      own.status ??= status;
      own.urlSuffix ??= row.urlSuffix;
      own.strategy ??= row.strategy;
      gather(own.cells, cells, findings);
    } else if (isActive(status, findings)) {
      gather(
        own.cells,
        Object.fromEntries(LISTS.flatMap((field) => (cells[field] ? [[field, cells[field]]] : []))),
        findings,
      );
    }
  }

  const drafts = rows
    .filter(({ kind }) => kind === 'ad')
    .map((ad) => adDraft(ad, levelOf(ad, ad.group), levelOf(ad), findings));
  for (const { row, campaign, cells, status, isCampaign, account } of levels.values()) {
    if (account !== undefined) continue;
    const { budget, daily_budget, ...rest } = cells;
    if (isCampaign && campaign && (budget ?? daily_budget)) {
      const given = Object.entries({ campaign, budget, daily_budget, status }).filter(
        ([, cell]) => cell,
      );
      drafts.push({ row, cells: Object.fromEntries(given), campaignOnly: true });
    }
    if (Object.keys(rest).length > 0) {
      findings.warn(
        { row, column: null },
        `the file has no ad of this ${isCampaign ? 'campaign' : 'group'}, so its prices, dates and targeting are not used`,
      );
    }
  }
  return drafts;
}

function isActive(status: Cell | undefined, findings: Findings): boolean {
  return !status || findings.attempt(status, () => readStatus(status.text)) === 'active';
}

function gather(into: Cells, cells: Cells, findings: Findings): void {
  for (const [field, cell] of Object.entries(cells) as [Field, Cell][]) {
    const first = into[field];
    if (!first) {
      into[field] = { ...cell, more: [] };
    } else if (LISTS.some((list) => list === field)) {
      first.more?.push(cell);
    } else if (first.text !== cell.text) {
      findings.error(
        cell,
        `row ${first.row} says ${quote(first.text)} instead; make the two agree`,
      );
    }
  }
}

function adDraft(ad: VendorRow, group: Level, campaign: Level, findings: Findings): Draft {
  const nearest = [ad, group, campaign];
  const { cpm: _cpm, cpc: _cpc, ...cells } = { ...campaign.cells, ...group.cells, ...ad.cells };
  const draft: Draft = { row: ad.row, cells: { ...cells, ...priceOf(nearest) } };
  if (ad.campaign) draft.cells.campaign = ad.campaign;
  if (ad.group) draft.cells.group = ad.group;
  if (
    group !== campaign &&
    group.status &&
    !isActive(group.status, findings) &&
    isActive(ad.cells.status, findings)
  ) {
    draft.cells.status = group.status;
  }
  const { status, account } = campaign;
  if (status) draft.campaignStatus = findings.attempt(status, () => readStatus(status.text));
  if (account) draft.account = account;

  const suffix = nearest.find(({ urlSuffix }) => urlSuffix)?.urlSuffix;
  const { url } = draft.cells;
  if (suffix && /[{}]/.test(suffix.text)) {
    findings.warn(
      suffix,
      'this suffix is dropped: it holds a {macro}, and everyone gets the same address',
    );
  } else if (suffix && url) {
    const [page = '', ...fragment] = url.text.split('#');
    const text = [
      `${page}${page.includes('?') ? '&' : '?'}${suffix.text.replace(/^[?&]/, '')}`,
      ...fragment,
    ].join('#');
    draft.cells.url = { ...url, text };
  }
  return draft;
}

/** The nearest bid. Exports often fill both kinds, and then the bid strategy says which counts. */
function priceOf(nearest: Pick<VendorRow, 'cells' | 'strategy'>[]): Cells {
  const strategy = nearest.find((level) => /cp[cm]/i.test(level.strategy?.text ?? ''))?.strategy
    ?.text;
  for (const { cells } of nearest) {
    const bids = (['cpm', 'cpc'] as const).filter(
      (basis) => !/^[\s0.,-]*$/.test(cells[basis]?.text ?? ''),
    );
    const named = bids.filter((basis) => strategy?.toLowerCase().includes(basis));
    const taken = named.length > 0 ? named : bids;
    if (taken.length > 0) return Object.fromEntries(taken.map((basis) => [basis, cells[basis]]));
  }
  return {};
}

/** A vendor's budget is daily, unless its type says that it is for the whole campaign. */
export function budgetCells(
  amount: Cell | undefined,
  type: Cell | undefined,
  findings: Findings,
): Cells {
  if (!amount) return {};
  if (!type || /daily/i.test(type.text)) return { daily_budget: amount };
  if (/total|lifetime/i.test(type.text)) return { budget: amount };
  findings.error(type, `${quote(type.text)} is not a budget type; write Daily or Total`);
  return { budget: amount };
}

export const CANNOT_HONOUR =
  'devices cannot target by this, and ignoring it would widen the audience; remove it';
