import type { Migration } from '../migrate.ts';
import { key, unique } from './columns.ts';

const needed = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export const billing: Migration = async (db) => {
  await db.schema
    .createTable('billed_batches')
    .addColumn('batch', 'text', key)
    .addColumn('views', 'bigint', needed)
    .execute();

  await db.schema
    .createTable('charges')
    .addColumn('campaign', 'text', needed)
    .addColumn('batch', 'text', needed)
    .addColumn('day', 'integer', needed)
    .addColumn('views', 'bigint', needed)
    .addColumn('clicks', 'bigint', needed)
    .addColumn('view_variance', 'bigint', needed)
    .addColumn('click_variance', 'bigint', needed)
    .addColumn('amount', 'bigint', needed)
    .addColumn('free', 'bigint', needed)
    .addColumn('invoice', 'text')
    .addPrimaryKeyConstraint('charges_key', ['campaign', 'batch'])
    .execute();
  await db.schema.createIndex('charges_by_day').on('charges').column('day').execute();
  await db.schema.createIndex('charges_by_invoice').on('charges').column('invoice').execute();

  await db.schema
    .createTable('invoices')
    .addColumn('id', 'text', key)
    .addColumn('number', 'integer', unique)
    .addColumn('advertiser', 'text', needed)
    .addColumn('issued_day', 'integer', needed)
    .addColumn('currency', 'text', needed)
    .execute();

  await db.schema
    .createTable('users')
    .addColumn('id', 'text', key)
    .addColumn('email', 'text', unique)
    .addColumn('advertiser', 'text')
    .addColumn('password', 'text', needed)
    .execute();

  await db.schema
    .createTable('credentials')
    .addColumn('id', 'text', key)
    .addColumn('hash', 'text', unique)
    .addColumn('user', 'text', (column) =>
      column.notNull().references('users.id').onDelete('cascade'),
    )
    .addColumn('name', 'text')
    .addColumn('created_at', 'bigint', needed)
    .addColumn('expires_at', 'bigint')
    .execute();

  await db.schema
    .createTable('sign_in_attempts')
    .addColumn('key', 'text', key)
    .addColumn('count', 'integer', needed)
    .addColumn('expires_at', 'bigint', needed)
    .execute();
};
