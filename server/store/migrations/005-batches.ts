import type { Migration } from '../migrate.ts';

export const batches: Migration = async (db, types) => {
  await db.schema
    .createTable('batches')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('manifest', 'text', (column) => column.notNull())
    .addColumn('edition', 'integer', (column) => column.notNull())
    .addColumn('language', 'text')
    .addColumn('country', 'text')
    .addColumn('first_day', 'integer', (column) => column.notNull())
    .addColumn('last_day', 'integer', (column) => column.notNull())
    .addColumn('ballots', 'integer', (column) => column.notNull())
    .addColumn('state', 'text', (column) => column.notNull())
    .addColumn('lane', 'text', (column) => column.unique())
    .addColumn('begun_day', 'integer')
    .execute();
  await db.schema.createIndex('batches_by_state').on('batches').column('state').execute();

  await db.schema
    .createTable('ballots')
    .addColumn('manifest', 'text', (column) => column.notNull())
    .addColumn('key', types.bytes, (column) => column.notNull())
    .addColumn('batch', 'text', (column) => column.notNull())
    .addColumn('day', 'integer', (column) => column.notNull())
    .addColumn('bucket', 'bigint', (column) => column.notNull())
    .addColumn('tag', types.bytes, (column) => column.notNull())
    .addPrimaryKeyConstraint('ballots_key', ['manifest', 'key'])
    .execute();
  await db.schema.createIndex('ballots_by_batch').on('ballots').column('batch').execute();

  await db.schema
    .createTable('sums')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('batch', 'text', (column) => column.notNull())
    .addColumn('sum', types.bytes, (column) => column.notNull())
    .execute();
  await db.schema.createIndex('sums_by_batch').on('sums').column('batch').execute();

  let totals = db.schema
    .createTable('totals')
    .addColumn('batch', 'text', (column) => column.notNull())
    .addColumn('ad', 'text', (column) => column.notNull());
  const counters = ['views', 'clicks', 'conversions', 'firstViews', 'firstClicks'];
  for (const counter of [...counters, 'firstConversions', 'byInterest', 'bySearch']) {
    totals = totals.addColumn(counter, 'integer', (column) => column.notNull());
  }
  await totals.addPrimaryKeyConstraint('totals_key', ['batch', 'ad']).execute();
  await db.schema.createIndex('totals_by_ad').on('totals').column('ad').execute();
};
