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

  await db.schema
    .createTable('plans')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('first_day', 'integer', (column) => column.notNull().unique())
    .addColumn('signed', 'text', (column) => column.notNull())
    .addColumn('manifest', 'text')
    .addColumn('adopted', 'integer', (column) => column.notNull())
    .execute();

  await db.schema
    .createTable('key_shares')
    .addColumn('plan', 'text', (column) => column.notNull())
    .addColumn('trustee', 'text', (column) => column.notNull())
    .addColumn('file', 'text', (column) => column.notNull())
    .addColumn('signature', 'text')
    .addPrimaryKeyConstraint('key_shares_key', ['plan', 'trustee'])
    .execute();
};
