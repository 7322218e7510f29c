import type { Migration } from '../migrate.ts';
import { key, required, unique } from './columns.ts';

export const billing: Migration = async (db) => {
  await db.schema
    .createTable('billed_batches')
    .addColumn('batch', 'text', key)
    .addColumn('views', 'bigint', required)
    .execute();

  await db.schema
    .createTable('charges')
    .addColumn('campaign', 'text', required)
    .addColumn('batch', 'text', required)
    .addColumn('day', 'integer', required)
    .addColumn('views', 'bigint', required)
    .addColumn('clicks', 'bigint', required)
    .addColumn('view_variance', 'bigint', required)
    .addColumn('click_variance', 'bigint', required)
    .addColumn('amount', 'bigint', required)
    .addColumn('free', 'bigint', required)
    .addColumn('invoice', 'text')
    .addPrimaryKeyConstraint('charges_key', ['campaign', 'batch'])
    .execute();
  await db.schema.createIndex('charges_by_day').on('charges').column('day').execute();
  await db.schema.createIndex('charges_by_invoice').on('charges').column('invoice').execute();

  await db.schema
    .createTable('invoices')
    .addColumn('id', 'text', key)
    .addColumn('number', 'integer', unique)
    .addColumn('advertiser', 'text', required)
    .addColumn('issued_day', 'integer', required)
    .addColumn('currency', 'text', required)
    .execute();

  await db.schema
    .createTable('users')
    .addColumn('id', 'text', key)
    .addColumn('email', 'text', unique)
    .addColumn('advertiser', 'text')
    .addColumn('password', 'text', required)
    .execute();

  await db.schema
    .createTable('credentials')
    .addColumn('id', 'text', key)
    .addColumn('hash', 'text', unique)
    .addColumn('user', 'text', (column) =>
      column.notNull().references('users.id').onDelete('cascade'),
    )
    .addColumn('name', 'text')
    .addColumn('created_at', 'bigint', required)
    .addColumn('expires_at', 'bigint')
    .execute();

  await db.schema
    .createTable('sign_in_attempts')
    .addColumn('key', 'text', key)
    .addColumn('count', 'integer', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
};
