export type TollTables = Record<never, never>;
