// What the operator's page and commands see.
import { z } from 'zod';
import { Currency, Micros } from '../money.ts';
import { CaseState, CaseSummary } from './cases.ts';
import { Month, MonthState, Name, Scheme, Seconds, Suite } from './terms.ts';

export const MonthReport = z.object({
  month: Month,
  state: MonthState,
  issued: z.int(),
  refunded: z.int(),
  heard: z.int(),
  /** Cheats found when there was no photo any more. */
  lost: z.int(),
  /** For tokens issued and not refunded. */
  revenue: Micros,
  fines: Micros,
  /** Gantries that have not uploaded to its end, once it has ended. */
  waitingFor: z.array(Name),
  writtenOff: z.array(Name),
});
export type MonthReport = z.infer<typeof MonthReport>;

export const GantryReport = z.object({
  name: Name,
  lat: z.number(),
  lon: z.number(),
  priceClass: Name,
  batches: z.int(),
  through: Seconds,
  retired: z.boolean(),
});
export type GantryReport = z.infer<typeof GantryReport>;

export const Overview = z.object({
  name: z.string(),
  currency: Currency,
  scheme: Scheme,
  suite: Suite,
  time: Seconds,
  accounts: z.int(),
  /** The last month that has keys. */
  keysThrough: Month.nullable(),
  months: z.array(MonthReport),
  gantries: z.array(GantryReport),
  cases: z.partialRecord(CaseState, z.int()),
});
export type Overview = z.infer<typeof Overview>;

export const CASES_A_PAGE = 50;
export const CaseQuery = z.object({
  state: CaseState.optional(),
  offset: z.coerce.number().int().min(0).max(1e9).default(0),
});
export const CasePage = z.object({ cases: z.array(CaseSummary) });

export const Closing = z.object({ month: Month, writeOff: z.array(Name).max(1000).default([]) });
