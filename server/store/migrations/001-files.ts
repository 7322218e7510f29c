import type { Migration } from '../migrate.ts';
import { key, required } from './columns.ts';

export const files: Migration = async (db, types) => {
  await db.schema
    .createTable('files')
    .addColumn('hash', 'text', key)
    .addColumn('keep_until', 'integer')
    .addColumn('bytes', types.bytes, required)
    .execute();
};
