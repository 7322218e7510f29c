import type { Migration } from '../migrate.ts';
import { key, required } from './columns.ts';

export const taxonomy: Migration = async (db) => {
  await db.schema
    .createTable('taxonomy')
    .addColumn('id', 'integer', key)
    .addColumn('file', 'text', required)
    .execute();
};
