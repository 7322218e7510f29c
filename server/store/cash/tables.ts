export type CashTables = Record<never, never>;
