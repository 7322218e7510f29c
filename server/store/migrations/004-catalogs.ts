import type { Migration } from '../migrate.ts';

export const catalogs: Migration = async (db) => {
  await db.schema
    .createTable('ad_editions')
    .addColumn('ad', 'text', (column) => column.primaryKey())
    .addColumn('edition', 'integer', (column) => column.notNull())
    .execute();

  await db.schema
    .createTable('slots')
    .addColumn('manifest', 'text', (column) => column.notNull())
    .addColumn('edition', 'integer', (column) => column.notNull())
    .addColumn('slot', 'integer', (column) => column.notNull())
    .addColumn('ad', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('slots_key', ['manifest', 'edition', 'slot'])
    .addUniqueConstraint('slots_one_per_ad', ['manifest', 'ad'])
    .execute();

  await db.schema
    .createTable('catalogs')
    .addColumn('edition', 'integer', (column) => column.notNull())
    .addColumn('serial', 'integer', (column) => column.notNull())
    .addColumn('manifest', 'text', (column) => column.notNull())
    .addColumn('file', 'text', (column) => column.notNull())
    .addColumn('published', 'bigint', (column) => column.notNull())
    .addColumn('content', 'text', (column) => column.notNull())
    .addColumn('held', 'integer', (column) => column.notNull())
    .addColumn('summary', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('catalogs_key', ['edition', 'serial'])
    .execute();
  await db.schema
    .createIndex('catalogs_by_manifest')
    .on('catalogs')
    .columns(['manifest', 'edition', 'serial'])
    .execute();
};
