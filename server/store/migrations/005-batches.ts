import type { Migration } from '../migrate.ts';
import { key, required } from './columns.ts';

export const batches: Migration = async (db, types) => {
  await db.schema
    .createTable('batches')
    .addColumn('id', 'text', key)
    .addColumn('manifest', 'text', required)
    .addColumn('edition', 'integer', required)
    .addColumn('language', 'text')
    .addColumn('country', 'text')
    .addColumn('first_day', 'integer', required)
    .addColumn('last_day', 'integer', required)
    .addColumn('ballots', 'integer', required)
    .addColumn('state', 'text', required)
    .addColumn('lane', 'text', (column) => column.unique())
    .addColumn('begun_day', 'integer')
    .execute();
  await db.schema.createIndex('batches_by_state').on('batches').column('state').execute();

  await db.schema
    .createTable('ballots')
    .addColumn('manifest', 'text', required)
    .addColumn('key', types.bytes, required)
    .addColumn('batch', 'text', required)
    .addColumn('day', 'integer', required)
    .addColumn('bucket', 'bigint', required)
    .addColumn('tag', types.bytes, required)
    .addPrimaryKeyConstraint('ballots_key', ['manifest', 'key'])
    .execute();
  await db.schema.createIndex('ballots_by_batch').on('ballots').column('batch').execute();

  await db.schema
    .createTable('sums')
    .addColumn('id', 'text', key)
    .addColumn('batch', 'text', required)
    .addColumn('sum', types.bytes, required)
    .execute();
  await db.schema.createIndex('sums_by_batch').on('sums').column('batch').execute();

  let totals = db.schema
    .createTable('totals')
    .addColumn('batch', 'text', required)
    .addColumn('ad', 'text', required);
  const counters = ['views', 'clicks', 'conversions', 'firstViews', 'firstClicks'];
  for (const counter of [...counters, 'firstConversions', 'byInterest', 'bySearch']) {
    totals = totals.addColumn(counter, 'integer', required);
  }
  await totals.addPrimaryKeyConstraint('totals_key', ['batch', 'ad']).execute();
  await db.schema.createIndex('totals_by_ad').on('totals').column('ad').execute();
};
