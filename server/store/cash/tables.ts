// The bank's tables. So that none can deadlock, a transaction locks its keys and then its accounts,
// each in order of id.
import type { AccountTables } from './accounts.ts';
import type { CaseTables } from './cases.ts';
import type { KeyTables } from './keys.ts';
import type { SessionTables } from './sessions.ts';
import type { SpentTables } from './spent.ts';

export type CashTables = AccountTables & CaseTables & KeyTables & SessionTables & SpentTables;
