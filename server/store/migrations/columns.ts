// Constraints on a column. Released migrations use these, so their meaning must never change.
import type { ColumnDefinitionBuilder as Column } from 'kysely';

export const required = (column: Column): Column => column.notNull();
export const unique = (column: Column): Column => column.notNull().unique();
export const key = (column: Column): Column => column.primaryKey();
