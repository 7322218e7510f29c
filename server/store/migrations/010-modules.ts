import type { Migration } from '../migrate.ts';
import { key, required } from './columns.ts';

export const modules: Migration = async (db, types) => {
  await db.schema
    .createTable('key_links')
    .addColumn('module', 'text', required)
    .addColumn('serial', 'integer', required)
    .addColumn('signed', 'text', required)
    .addPrimaryKeyConstraint('key_links_key', ['module', 'serial'])
    .execute();
  await db.schema
    .createTable('secrets')
    .addColumn('name', 'text', key)
    .addColumn('wrapped', types.bytes, required)
    .execute();
};
