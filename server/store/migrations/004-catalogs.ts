import type { Migration } from '../migrate.ts';
import { key, required } from './columns.ts';

export const catalogs: Migration = async (db) => {
  await db.schema
    .createTable('ad_editions')
    .addColumn('ad', 'text', key)
    .addColumn('edition', 'integer', required)
    .execute();

  await db.schema
    .createTable('slots')
    .addColumn('manifest', 'text', required)
    .addColumn('edition', 'integer', required)
    .addColumn('slot', 'integer', required)
    .addColumn('ad', 'text', required)
    .addPrimaryKeyConstraint('slots_key', ['manifest', 'edition', 'slot'])
    .addUniqueConstraint('slots_one_per_ad', ['manifest', 'ad'])
    .execute();

  await db.schema
    .createTable('catalogs')
    .addColumn('edition', 'integer', required)
    .addColumn('serial', 'integer', required)
    .addColumn('manifest', 'text', required)
    .addColumn('file', 'text', required)
    .addColumn('published', 'bigint', required)
    .addColumn('content', 'text', required)
    .addColumn('held', 'integer', required)
    .addColumn('summary', 'text', required)
    .addPrimaryKeyConstraint('catalogs_key', ['edition', 'serial'])
    .execute();
  await db.schema
    .createIndex('catalogs_by_manifest')
    .on('catalogs')
    .columns(['manifest', 'edition', 'serial'])
    .execute();
};
