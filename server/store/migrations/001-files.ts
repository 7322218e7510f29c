import type { Migration } from '../migrate.ts';

export const files: Migration = async (db, types) => {
  await db.schema
    .createTable('files')
    .addColumn('hash', 'text', (column) => column.primaryKey())
    .addColumn('keep_until', 'integer')
    .addColumn('bytes', types.bytes, (column) => column.notNull())
    .execute();
};
