export type AttestTables = Record<never, never>;
