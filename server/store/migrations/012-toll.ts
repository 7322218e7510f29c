import type { Migration } from '../migrate.ts';
import { key, required, unique } from './columns.ts';

export const toll: Migration = async (db, types) => {
  // In SQLite only an `integer` key is the row's own id, which needs no second tree.
  const rowId = types.bytes === 'blob' ? 'integer' : 'bigint';

  await db.schema
    .createTable('toll_accounts')
    .addColumn('id', 'text', key)
    .addColumn('plate', 'text', (column) => column.unique())
    .addColumn('billing', 'text', required)
    .addColumn('balance', 'bigint', required)
    .addColumn('entries', 'integer', required)
    .execute();

  await db.schema
    .createTable('toll_invitations')
    .addColumn('id', 'text', key)
    .addColumn('plate', 'text', unique)
    .addColumn('billing', 'text', required)
    .execute();

  await db.schema
    .createTable('toll_ledger')
    .addColumn('account', 'text', required)
    .addColumn('reference', 'text', required)
    .addColumn('number', 'integer', required)
    .addColumn('kind', 'text', required)
    .addColumn('month', 'integer', required)
    .addColumn('day', 'integer', required)
    .addColumn('tokens', 'integer', required)
    .addColumn('amount', 'bigint', required)
    .addPrimaryKeyConstraint('toll_ledger_key', ['account', 'reference'])
    .execute();

  await db.schema
    .createTable('toll_bills')
    .addColumn('id', 'text', key)
    .addColumn('account', 'text', required)
    .addColumn('cents', 'integer', required)
    .addColumn('payment', 'text')
    .execute();

  await db.schema
    .createTable('toll_holdings')
    .addColumn('account', 'text', required)
    .addColumn('kid', 'text', required)
    .addColumn('month', 'integer', required)
    .addColumn('issued', 'integer', required)
    .addColumn('returned', 'integer', required)
    .addColumn('last_id', 'text', required)
    .addColumn('refunded', 'integer')
    .addColumn('fined', 'integer')
    .addPrimaryKeyConstraint('toll_holdings_key', ['account', 'kid'])
    .execute();

  await db.schema
    .createTable('toll_requests')
    .addColumn('account', 'text', required)
    .addColumn('kid', 'text', required)
    .addColumn('request_id', 'bigint', required)
    .addColumn('month', 'integer', required)
    .addColumn('body_hash', 'text', required)
    .addColumn('reply', types.bytes, required)
    .addPrimaryKeyConstraint('toll_requests_key', ['account', 'kid', 'request_id'])
    .execute();

  await db.schema
    .createTable('toll_returns')
    .addColumn('account', 'text', required)
    .addColumn('kid', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('width', 'integer', required)
    .addColumn('records', types.bytes, required)
    .addPrimaryKeyConstraint('toll_returns_key', ['account', 'kid', 'position'])
    .execute();

  await db.schema
    .createTable('toll_owners')
    .addColumn('id', types.bytes, key)
    .addColumn('month', 'integer', required)
    .addColumn('account', 'text', required)
    .execute();

  await db.schema
    .createTable('toll_gantries')
    .addColumn('number', 'integer', key)
    .addColumn('name', 'text', unique)
    .addColumn('key', 'text', unique)
    .addColumn('lat', 'double precision', required)
    .addColumn('lon', 'double precision', required)
    .addColumn('price_class', 'text', required)
    .addColumn('batches', 'integer', required)
    .addColumn('last_batch', 'text', required)
    .addColumn('through', 'bigint', required)
    .addColumn('retired', 'integer', required)
    .execute();

  await db.schema
    .createTable('toll_months')
    .addColumn('month', 'integer', key)
    .addColumn('state', 'text', required)
    .addColumn('blocks', 'bigint', required)
    .addColumn('heard', 'bigint', required)
    .addColumn('lost', 'bigint', required)
    .addColumn('closed_at', 'bigint')
    .addColumn('written_off', 'text', required)
    .execute();

  await db.schema
    .createTable('toll_heard')
    .addColumn('tag', rowId, key)
    .addColumn('place', 'bigint', required)
    .execute();

  await db.schema
    .createTable('toll_frames')
    .addColumn('id', rowId, key)
    .addColumn('width', 'integer', required)
    .addColumn('records', types.bytes, required)
    .execute();

  await db.schema
    .createTable('toll_cases')
    .addColumn('id', 'text', key)
    .addColumn('kind', 'text', required)
    .addColumn('state', 'text', required)
    .addColumn('month', 'integer', required)
    .addColumn('time', 'bigint', required)
    .addColumn('gantry', 'text')
    .addColumn('plate', 'text')
    .addColumn('account', 'text')
    .addColumn('fine', 'bigint', required)
    .addColumn('exhibits', 'text', required)
    .addColumn('photo', types.bytes)
    .addColumn('dispute', 'text')
    .addColumn('note', 'text')
    .execute();
  await db.schema.createIndex('toll_cases_by_account').on('toll_cases').column('account').execute();
  await db.schema.createIndex('toll_cases_by_time').on('toll_cases').column('time').execute();
};
