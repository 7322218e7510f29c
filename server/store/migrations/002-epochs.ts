import type { Migration } from '../migrate.ts';

export const epochs: Migration = async (db) => {
  await db.schema
    .createTable('manifests')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('first_day', 'integer', (column) => column.notNull().unique())
    .addColumn('last_day', 'integer', (column) => column.notNull())
    .addColumn('body', 'text', (column) => column.notNull())
    .addColumn('file', 'text', (column) => column.notNull())
    .execute();
};
