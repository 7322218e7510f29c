// From the bytes of a campaign file to checked edits, whatever its format and spelling.

import { dateOrderOf } from '../../../host/dates.ts';
import { columnKey, readTable, type Table } from '../../../host/table.ts';
import {
  type Cells,
  type DateOrder,
  type Field,
  type FileFormat,
  IMPORT_LIMITS,
} from '../../../protocol/campaign-file.ts';
import { decimalMarkOf } from './amounts.ts';
import { type Draft, type Findings, WHOLE_FILE } from './draft.ts';
import { ETHICALADS_COLUMNS, flatDrafts, OUR_COLUMNS } from './flat.ts';
import { GOOGLE_SIGNS, googleDrafts } from './google.ts';
import { isMicrosoftBulk, microsoftDrafts } from './microsoft.ts';
import { CampaignSheet } from './sheet.ts';
import { type Conventions, type Edit, readValues } from './values.ts';

export interface CampaignFile {
  name: string;
  bytes: Uint8Array;
  /** The order of day and month in dates such as 01/02/2030. */
  dates?: DateOrder;
  /** Values for the cells that the file leaves blank. */
  defaults?: Cells;
  /** Cells to take in place of the file's. A column that the file lacks is added. */
  corrections?: { row: number; column: string; value: string }[];
}

/** What the network adds to the meaning of cells. */
export type NetworkConventions = Pick<Conventions, 'currency' | 'topic'>;

const KNOWN_COLUMNS = new Set(
  [...Object.values(ETHICALADS_COLUMNS).flat(), ...GOOGLE_SIGNS, 'Type', 'Parent Id'].map(
    columnKey,
  ),
);

const READERS: Record<FileFormat, (sheet: CampaignSheet, findings: Findings) => Draft[]> = {
  blindtab: (sheet) => flatDrafts(sheet, OUR_COLUMNS),
  ethicalads: (sheet) => flatDrafts(sheet, ETHICALADS_COLUMNS),
  google: googleDrafts,
  microsoft: microsoftDrafts,
};

export function readCampaignFile(
  file: CampaignFile,
  network: NetworkConventions,
  findings: Findings,
): { format: FileFormat; edits: Edit[] } {
  const table = readTable(file.bytes, {
    name: file.name,
    isColumn: (key) => KNOWN_COLUMNS.has(key),
    expected: 'campaign, headline and url',
    maxBytes: IMPORT_LIMITS.fileBytes,
    maxRows: IMPORT_LIMITS.rows,
  });
  correct(table, file.corrections ?? []);
  const sheet = new CampaignSheet(table, findings);
  const format = formatOf(sheet);
  const drafts = READERS[format](sheet, findings);
  if (table.hasOtherSheets)
    findings.error(
      WHOLE_FILE,
      'more than one sheet holds ads; put them on one, or hide the others',
    );
  sheet.warnOfIgnoredColumns();
  if (drafts.length === 0 && findings.errors.length === 0) {
    findings.error(WHOLE_FILE, 'the file has no ads; add a row with a headline and a url');
  }

  const texts = (...fields: Field[]): Set<string> =>
    new Set(drafts.flatMap(({ cells }) => fields.map((field) => cells[field]?.text ?? '')));
  const mark = decimalMarkOf(texts('cpm', 'cpc', 'budget', 'daily_budget'));
  const conventions: Conventions = {
    ...network,
    dates:
      file.dates ?? dateOrderOf(texts('start', 'end')) ?? (format === 'microsoft' ? 'mdy' : null),
    priceMark: mark,
    // A budget has no third decimal, so between commas "5,000" can only be thousands.
    budgetMark:
      mark ?? (table.separator === ',' && !dotted(texts('budget', 'daily_budget')) ? '.' : null),
  };

  const defaults = draftOf(file.defaults ?? {}).cells;
  if (format === 'ethicalads') {
    const text = file.name.replace(/^.*[\\/]|\.[^\\/]*$/g, '');
    defaults.campaign ??= { text, row: null, column: 'campaign' };
  }
  for (const draft of drafts) draft.cells = withDefaults(draft.cells, defaults);
  return { format, edits: readValues(drafts, conventions, findings) };
}

/** Reads one ad or campaign that was typed into a form, or sent through the API. */
export function readTyped(cells: Cells, network: NetworkConventions, findings: Findings): Edit[] {
  const conventions = { ...network, dates: null, priceMark: null, budgetMark: null } as const;
  return readValues([draftOf(cells)], conventions, findings);
}

function draftOf(cells: Cells): Draft {
  const filled = Object.entries(cells)
    .map(([column, text]) => [column, { text: text.trim(), row: null, column }] as const)
    .filter(([, { text }]) => text !== '');
  return { row: null, cells: Object.fromEntries(filled) };
}

/** A row's own price of either kind rules out a default price. */
function withDefaults(cells: Draft['cells'], defaults: Draft['cells']): Draft['cells'] {
  const { cpm: _cpm, cpc: _cpc, ...unpriced } = defaults;
  return { ...((cells.cpm ?? cells.cpc) ? unpriced : defaults), ...cells };
}

function dotted(texts: Set<string>): boolean {
  return [...texts].some((text) => text.includes('.'));
}

function formatOf(sheet: CampaignSheet): FileFormat {
  if (sheet.has('Link URL') && (sheet.has('Live') || sheet.has('Content'))) return 'ethicalads';
  if (isMicrosoftBulk(sheet)) return 'microsoft';
  return GOOGLE_SIGNS.some((header) => sheet.has(header)) ? 'google' : 'blindtab';
}

function correct(table: Table, corrections: NonNullable<CampaignFile['corrections']>): void {
  if (corrections.length === 0) return;
  const rows = new Map(table.rows.map(({ row, cells }) => [row, cells]));
  for (const { row, column, value } of corrections) {
    const cells = rows.get(row);
    if (!cells) continue;
    let at = table.header.findIndex((header) => columnKey(header) === columnKey(column));
    if (at < 0) {
      // Rows that are already too long must stay so, and not spill into the new column.
      at = table.header.push(column) - 1;
      for (const other of rows.values()) if (other.length > at) other.splice(at, 0, '');
    }
    while (cells.length < at) cells.push('');
    cells[at] = value.trim();
  }
}
