import type { AccountTables } from './accounts.ts';
import type { BillTables } from './bills.ts';
import type { CaseTables } from './cases.ts';
import type { GantryTables } from './gantries.ts';
import type { HeardTables } from './heard.ts';
import type { HoldingTables } from './holdings.ts';
import type { MonthTables } from './months.ts';

export type TollTables = AccountTables &
  BillTables &
  CaseTables &
  GantryTables &
  HeardTables &
  HoldingTables &
  MonthTables;
