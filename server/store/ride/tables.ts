export type RideTables = Record<never, never>;
