import type { Migration } from '../migrate.ts';

export const taxonomy: Migration = async (db) => {
  await db.schema
    .createTable('taxonomy')
    .addColumn('id', 'integer', (column) => column.primaryKey())
    .addColumn('file', 'text', (column) => column.notNull())
    .execute();
};
