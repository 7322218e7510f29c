import type { Migration } from '../migrate.ts';
import { key, required, unique } from './columns.ts';

export const epochs: Migration = async (db) => {
  await db.schema
    .createTable('manifests')
    .addColumn('id', 'text', key)
    .addColumn('first_day', 'integer', unique)
    .addColumn('last_day', 'integer', required)
    .addColumn('body', 'text', required)
    .addColumn('file', 'text', required)
    .execute();

  await db.schema
    .createTable('plans')
    .addColumn('id', 'text', key)
    .addColumn('first_day', 'integer', unique)
    .addColumn('signed', 'text', required)
    .addColumn('manifest', 'text')
    .addColumn('adopted', 'integer', required)
    .execute();

  await db.schema
    .createTable('key_shares')
    .addColumn('plan', 'text', required)
    .addColumn('trustee', 'text', required)
    .addColumn('file', 'text', required)
    .addColumn('signature', 'text')
    .addPrimaryKeyConstraint('key_shares_key', ['plan', 'trustee'])
    .execute();
};
