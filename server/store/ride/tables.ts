import type { AccountTables } from './accounts.ts';
import type { CaseTables } from './cases.ts';
import type { CountTables } from './counts.ts';
import type { PickTables } from './picks.ts';
import type { RequestTables } from './requests.ts';
import type { SessionTables } from './sessions.ts';

export type RideTables = AccountTables &
  SessionTables &
  RequestTables &
  PickTables &
  CaseTables &
  CountTables;
