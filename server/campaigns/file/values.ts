// Turns the text of drafts into checked values, one field at a time.

import { BadCell, quote } from '../../../host/cells.ts';
import { readDate } from '../../../host/dates.ts';
import { columnKey } from '../../../host/table.ts';
import type { DateOrder, Field } from '../../../protocol/campaign-file.ts';
import { isLandingUrl, TEXT_LIMITS } from '../../../protocol/creative.ts';
import { CENT } from '../../../protocol/money.ts';
import type { Status } from '../../store/campaigns.ts';
import { type DecimalMark, readAmount } from './amounts.ts';
import { readCountries, readKeywords, readLanguages, readList, readSchedule } from './audience.ts';
import { type Cell, type Draft, type Findings, INVISIBLE } from './draft.ts';

/** What a cell's meaning depends on, beyond the cell. */
export interface Conventions {
  dates: DateOrder | null;
  priceMark: DecimalMark | null;
  budgetMark: DecimalMark | null;
  currency: string | null;
  /** The path of a topic that may be targeted. Throws `BadCell` for any other. */
  topic(text: string): string;
}

const READERS = {
  campaign: line(128),
  group: line(256),
  ad_id: readId,
  status: readStatus,
  headline: adText(TEXT_LIMITS.headline),
  description: adText(TEXT_LIMITS.description),
  advertiser: adText(TEXT_LIMITS.advertiser),
  url: readUrl,
  image: line(256),
  start: (text, { dates }) => readDate(text, dates),
  end: (text, { dates }) => readDate(text, dates),
  daily_budget: readBudget,
  budget: readBudget,
  cpm: readPrice,
  cpc: readPrice,
  languages: readLanguages,
  countries: readCountries,
  schedule: readSchedule,
  topics: (text, { topic }) => readList(text, 32, topic),
  not_topics: (text, { topic }) => readList(text, 32, topic),
  keywords: readKeywords,
  conversion_url: line(500),
  cap_day: readCap,
  cap_week: readCap,
  cap_total: readCap,
} satisfies Record<Field, (text: string, conventions: Conventions) => unknown>;

/** An absent field keeps its old value, and null erases it. */
export type Values = { [F in Field]?: ReturnType<(typeof READERS)[F]> | null };

export interface Edit extends Draft {
  values: Values;
}

const ERASE = /^(?:\[\]|delete_value)$/i;
/** What exports and people put where a date or a number does not apply. */
const NO_VALUE = /^(?:-{1,2}|—|–|n\/a|none)$/i;
const MAY_NOT_APPLY = /^(?:start|end|cpm|cpc|cap_.*|.*budget)$/;

/** What a spreadsheet shows for a formula that failed. */
const FORMULA_ERROR = /^#(?:REF!|VALUE!|NAME\?|DIV\/0!|NUM!|N\/A|ERROR!|#{3,})$/;

/** A shorter cell is cheaper to read again than to remember. */
const LONG_CELL = 256;

/** The drafts whose cells are all good. The others' faults go to `findings`. */
export function readValues(drafts: Draft[], conventions: Conventions, findings: Findings): Edit[] {
  // Many ads can inherit one cell, and that cell can be a long list.
  const inherited = new Map<Cell, { field: Field; value: unknown }>();
  const read = (field: Field, cell: Cell): unknown => {
    if (!cell.more && cell.text.length < LONG_CELL) return readAnew(field, cell);
    if (inherited.get(cell)?.field !== field)
      inherited.set(cell, { field, value: readAnew(field, cell) });
    return inherited.get(cell)?.value;
  };
  const readAnew = (field: Field, cell: Cell): unknown => {
    if (!cell.more) return findings.attempt(cell, () => readCell(field, cell.text, conventions));
    const parts = [cell, ...cell.more].map((part) => ({ ...part, more: undefined }));
    const good = parts.filter((part) => read(field, part) !== undefined).length === parts.length;
    const text = parts.map((part) => part.text).join(';');
    return good ? readAnew(field, { ...cell, text, more: undefined }) : undefined;
  };

  return drafts.flatMap((draft) => {
    const values: Record<string, unknown> = {};
    let good = true;
    for (const [field, cell] of Object.entries(draft.cells)) {
      if (NO_VALUE.test(cell.text) && MAY_NOT_APPLY.test(field)) continue;
      values[field] = read(field as Field, cell);
      good &&= values[field] !== undefined;
    }
    return good ? [{ ...draft, values }] : [];
  });
}

function readCell(field: Field, text: string, conventions: Conventions): unknown {
  if (FORMULA_ERROR.test(text)) {
    throw new BadCell(`${quote(text)} is a spreadsheet's error; repair its formula`);
  }
  return ERASE.test(text) ? null : READERS[field](text, conventions);
}

function readId(text: string): string {
  if (/^\d[.,]\d+E\+\d+$/.test(text)) {
    throw new BadCell(
      `${quote(text)} is an id that a spreadsheet has rounded; format the column as text, and type it again`,
    );
  }
  return line(128)(text);
}

function line(limit: number): (text: string) => string {
  return (text) => {
    const tidy = text
      .replace(/[\u200b\ufeff]/g, '')
      .replace(/\s+/g, ' ')
      .trim()
      .normalize('NFC');
    if (INVISIBLE.test(tidy) || tidy === '') {
      throw new BadCell('holds an invisible control character; type the text again');
    }
    if (tidy.includes('\ufffd')) {
      throw new BadCell('holds a damaged character (\ufffd); type it again, and save as UTF-8');
    }
    const length = tidy.length > limit ? [...tidy].length : 0;
    if (length > limit) {
      throw new BadCell(`has ${length} characters; shorten it to ${limit} or fewer`);
    }
    return tidy;
  };
}

function adText(limit: number): (text: string) => string {
  const read = line(limit);
  // An ad is the same for everyone, so {KeyWord:Shoes} can only be its default text.
  return (text) => read(text.replace(/\{keyword:([^{}]{1,200})\}/gi, '$1'));
}

const STATUSES: Record<Status, RegExp> = {
  active: /^(?:active|enabled|live|true|yes|on|y|1)$/,
  paused: /^(?:paused|inactive|disabled|false|no|off|n|0)$/,
  ended: /^(?:ended|expired|removed|deleted)$/,
};

export function readStatus(text: string): Status {
  const status = (['active', 'paused', 'ended'] as const).find((one) =>
    STATUSES[one].test(columnKey(text)),
  );
  if (!status) throw new BadCell(`${quote(text)} is not a status; write active, paused or ended`);
  return status;
}

function readUrl(text: string): string {
  if (/[{}]/.test(text)) {
    throw new BadCell(
      `${quote(text)} holds a {macro}, but everyone gets the same address; replace it with fixed text`,
    );
  }
  if (!/^https?:\/\/[^\s\p{Cc}]+$/iu.test(text) || !isLandingUrl(text)) {
    throw new BadCell(
      `${quote(text)} is not a plain https address; write it like https://shop.example/page, with no spaces or password`,
    );
  }
  return line(TEXT_LIMITS.url)(text);
}

/** Vendors write 0 for a bid that is not set. */
function readPrice(text: string, { priceMark, currency }: Conventions): number {
  return readAmount(text, priceMark, currency);
}

function readBudget(text: string, { budgetMark, currency }: Conventions): number {
  const micros = readAmount(text, budgetMark, currency);
  if (micros === 0) throw new BadCell('is 0; give an amount, or pause the campaign by its status');
  if (micros % CENT !== 0) {
    throw new BadCell(`${quote(text)} has a fraction of a cent; use at most two decimals`);
  }
  return micros;
}

function readCap(text: string): number {
  const cap = /^\d{1,6}(?:[.,]00?)?$/.test(text) ? Number.parseInt(text, 10) : 0;
  if (cap < 1)
    throw new BadCell(`${quote(text)} is not a count of views; write a number such as 3`);
  return cap;
}
