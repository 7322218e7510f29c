import type { Migration } from '../migrate.ts';

export const modules: Migration = async (db, types) => {
  await db.schema
    .createTable('key_links')
    .addColumn('module', 'text', (column) => column.notNull())
    .addColumn('serial', 'integer', (column) => column.notNull())
    .addColumn('signed', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('key_links_key', ['module', 'serial'])
    .execute();
  await db.schema
    .createTable('secrets')
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('wrapped', types.bytes, (column) => column.notNull())
    .execute();
};
