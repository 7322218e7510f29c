// What every format is first turned into: our fields as text, each with the cell it came from.
import { BadCell } from '../../../host/cells.ts';
import { type Field, type Finding, IMPORT_LIMITS } from '../../../protocol/campaign-file.ts';
import type { Status } from '../../store/campaigns.ts';

export interface Cell {
  text: string;
  /** Null for a value given beside the file. */
  row: number | null;
  column: string;
  /** The other items of a list that the file spreads over several rows. */
  more?: Cell[];
}

/** One ad, or with `campaignOnly` a row that sets just a campaign's budget or status. */
export interface Draft {
  row: number | null;
  cells: Partial<Record<Field, Cell>>;
  campaignOnly?: boolean;
  campaignStatus?: Status;
  /** The advertiser of its campaign, where that can differ from its own `advertiser` cell. */
  account?: string;
}

/** Control characters, and overrides of direction, which can make one text pass for another. */
export const INVISIBLE = /[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/u;

export type Place = { row: number | null; column: string | null; text?: string };
export const WHOLE_FILE: Place = { row: null, column: null };

/** The place of a field: its cell, or where the cell would be. */
export function placeOf({ row, cells }: Draft, field: Field): Place {
  return cells[field] ?? { row, column: field };
}

/** The errors and warnings of one file. Ads that inherit a bad cell report it once. */
export class Findings {
  readonly errors: Finding[] = [];
  readonly warnings: Finding[] = [];
  readonly #seen = new Set<string>();

  error(place: Place, message: string): void {
    this.#add(this.errors, place, message);
  }

  warn(place: Place, message: string): void {
    this.#add(this.warnings, place, message);
  }

  /** Warns at the first place only, for what would otherwise repeat in every row. */
  warnOnce(place: Place, message: string): void {
    if (!this.#seen.has(message)) this.warn(place, message);
    this.#seen.add(message);
  }

  /** The result of `read`, or undefined after noting why the cell is bad. */
  attempt<T>(place: Place, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof BadCell)) throw error;
      this.error(place, error.message);
      return undefined;
    }
  }

  #add(list: Finding[], { row, column, text }: Place, message: string): void {
    if (list.length >= IMPORT_LIMITS.findings) return;
    const key = `${row} ${column} ${message}`;
    if (!this.#seen.has(key)) list.push({ row, column, value: text ?? null, message });
    this.#seen.add(key);
  }
}
