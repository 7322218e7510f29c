import type { Migration } from '../migrate.ts';
import { key, unique } from './columns.ts';

const needed = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export const campaigns: Migration = async (db, types) => {
  await db.schema
    .createTable('advertisers')
    .addColumn('id', 'text', key)
    .addColumn('name', 'text', needed)
    .addColumn('name_key', 'text', unique)
    .addColumn('revision', 'integer', needed)
    .execute();

  await db.schema
    .createTable('campaigns')
    .addColumn('id', 'text', key)
    .addColumn('advertiser', 'text', (column) => column.notNull().references('advertisers.id'))
    .addColumn('name', 'text', needed)
    .addColumn('name_key', 'text', needed)
    .addColumn('status', 'text', needed)
    .addColumn('budget', 'bigint')
    .addColumn('daily_budget', 'bigint')
    .addUniqueConstraint('campaigns_name', ['advertiser', 'name_key'])
    .execute();

  await db.schema
    .createTable('creatives')
    .addColumn('hash', 'text', key)
    .addColumn('bytes', types.bytes, needed)
    .execute();

  await db.schema
    .createTable('ads')
    .addColumn('id', 'text', key)
    .addColumn('advertiser', 'text', needed)
    .addColumn('campaign', 'text', (column) => column.notNull().references('campaigns.id'))
    .addColumn('key', 'text', needed)
    .addColumn('status', 'text', needed)
    .addColumn('content', 'text', needed)
    .addColumn('creative', 'text', needed)
    .addColumn('creative_length', 'integer', needed)
    .addColumn('review', 'text', needed)
    .addColumn('review_note', 'text')
    .addColumn('stopped_day', 'integer')
    .addUniqueConstraint('ads_key', ['advertiser', 'key'])
    .execute();
  await db.schema.createIndex('ads_by_campaign').on('ads').column('campaign').execute();
  await db.schema.createIndex('ads_by_creative').on('ads').column('creative').execute();

  await db.schema
    .createTable('past_prices')
    .addColumn('id', 'text', key)
    .addColumn('ad', 'text', needed)
    .addColumn('first_day', 'integer', needed)
    .addColumn('last_day', 'integer', needed)
    .addColumn('basis', 'text', needed)
    .addColumn('micros', 'bigint', needed)
    .execute();
  await db.schema.createIndex('past_prices_by_day').on('past_prices').column('last_day').execute();

  await db.schema
    .createTable('rates')
    .addColumn('campaign', 'text', needed)
    .addColumn('day', 'integer', needed)
    .addColumn('millionths', 'integer', needed)
    .addColumn('budget', 'bigint', needed)
    .addColumn('daily_budget', 'bigint', needed)
    .addPrimaryKeyConstraint('rates_key', ['campaign', 'day'])
    .execute();
  await db.schema.createIndex('rates_by_day').on('rates').column('day').execute();

  await db.schema
    .createTable('balances')
    .addColumn('campaign', 'text', key)
    .addColumn('delivered', 'text', needed)
    .addColumn('forgiven', 'text', needed)
    .addColumn('billed', 'bigint', needed)
    .addColumn('invoiced', 'bigint', needed)
    .addColumn('spent_day', 'integer')
    .execute();

  await db.schema
    .createTable('audit')
    .addColumn('id', 'text', key)
    .addColumn('at', 'bigint', needed)
    .addColumn('actor', 'text', needed)
    .addColumn('advertiser', 'text')
    .addColumn('action', 'text', needed)
    .addColumn('detail', 'text', needed)
    .execute();
  await db.schema.createIndex('audit_by_time').on('audit').column('at').execute();
};
