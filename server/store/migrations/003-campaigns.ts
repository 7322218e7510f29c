import type { Migration } from '../migrate.ts';
import { key, required, unique } from './columns.ts';

export const campaigns: Migration = async (db, types) => {
  await db.schema
    .createTable('advertisers')
    .addColumn('id', 'text', key)
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', unique)
    .addColumn('revision', 'integer', required)
    .execute();

  await db.schema
    .createTable('campaigns')
    .addColumn('id', 'text', key)
    .addColumn('advertiser', 'text', (column) => column.notNull().references('advertisers.id'))
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('budget', 'bigint')
    .addColumn('daily_budget', 'bigint')
    .addUniqueConstraint('campaigns_name', ['advertiser', 'name_key'])
    .execute();

  await db.schema
    .createTable('creatives')
    .addColumn('hash', 'text', key)
    .addColumn('bytes', types.bytes, required)
    .execute();

  await db.schema
    .createTable('ads')
    .addColumn('id', 'text', key)
    .addColumn('advertiser', 'text', required)
    .addColumn('campaign', 'text', (column) => column.notNull().references('campaigns.id'))
    .addColumn('key', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('content', 'text', required)
    .addColumn('creative', 'text', required)
    .addColumn('creative_length', 'integer', required)
    .addColumn('review', 'text', required)
    .addColumn('review_note', 'text')
    .addColumn('stopped_day', 'integer')
    .addUniqueConstraint('ads_key', ['advertiser', 'key'])
    .execute();
  await db.schema.createIndex('ads_by_campaign').on('ads').column('campaign').execute();
  await db.schema.createIndex('ads_by_creative').on('ads').column('creative').execute();

  await db.schema
    .createTable('past_prices')
    .addColumn('id', 'text', key)
    .addColumn('ad', 'text', required)
    .addColumn('first_day', 'integer', required)
    .addColumn('last_day', 'integer', required)
    .addColumn('basis', 'text', required)
    .addColumn('micros', 'bigint', required)
    .execute();
  await db.schema.createIndex('past_prices_by_day').on('past_prices').column('last_day').execute();

  await db.schema
    .createTable('rates')
    .addColumn('campaign', 'text', required)
    .addColumn('day', 'integer', required)
    .addColumn('millionths', 'integer', required)
    .addColumn('budget', 'bigint', required)
    .addColumn('daily_budget', 'bigint', required)
    .addPrimaryKeyConstraint('rates_key', ['campaign', 'day'])
    .execute();
  await db.schema.createIndex('rates_by_day').on('rates').column('day').execute();

  await db.schema
    .createTable('balances')
    .addColumn('campaign', 'text', key)
    .addColumn('delivered', 'text', required)
    .addColumn('forgiven', 'text', required)
    .addColumn('billed', 'bigint', required)
    .addColumn('invoiced', 'bigint', required)
    .addColumn('spent_day', 'integer')
    .execute();

  await db.schema
    .createTable('audit')
    .addColumn('id', 'text', key)
    .addColumn('at', 'bigint', required)
    .addColumn('actor', 'text', required)
    .addColumn('advertiser', 'text')
    .addColumn('action', 'text', required)
    .addColumn('detail', 'text', required)
    .execute();
  await db.schema.createIndex('audit_by_time').on('audit').column('at').execute();
};
