import type { Migration } from '../migrate.ts';
import { key, required, unique } from './columns.ts';

export const cash: Migration = async (db, types) => {
  await db.schema
    .createTable('cash_keys')
    .addColumn('kid', 'text', key)
    .addColumn('issued', 'bigint', required)
    .addColumn('deposited', 'bigint', required)
    .addColumn('reclaimed', 'bigint', required)
    .addColumn('state', 'text', required)
    .execute();

  await db.schema
    .createTable('cash_accounts')
    .addColumn('id', 'text', key)
    .addColumn('identity', 'text', unique)
    .addColumn('registration', 'text', required)
    .addColumn('balance', 'bigint', required)
    .addColumn('frozen', 'integer', required)
    .execute();

  await db.schema
    .createTable('cash_ledger')
    .addColumn('kind', 'text', required)
    .addColumn('reference', 'text', required)
    .addColumn('account', 'text', required)
    .addColumn('cents', 'bigint', required)
    .addColumn('day', 'integer', required)
    .addPrimaryKeyConstraint('cash_ledger_key', ['kind', 'reference'])
    .execute();

  await db.schema
    .createTable('cash_sessions')
    .addColumn('account', 'text', required)
    .addColumn('kid', 'text', required)
    .addColumn('sid', 'text', required)
    .addColumn('replica', 'text', required)
    .addColumn('expires', 'bigint', required)
    .addPrimaryKeyConstraint('cash_sessions_key', ['account', 'kid'])
    .execute();

  await db.schema
    .createTable('cash_answers')
    .addColumn('sid', 'text', required)
    .addColumn('kid', 'text', required)
    .addColumn('account', 'text', required)
    .addColumn('challenge', 'text', required)
    .addColumn('answer', 'text', required)
    .addColumn('reclaimed', 'integer', required)
    .addPrimaryKeyConstraint('cash_answers_key', ['sid', 'kid'])
    .execute();
  await db.schema
    .createIndex('cash_answers_by_challenge')
    .on('cash_answers')
    .columns(['kid', 'challenge'])
    .execute();

  await db.schema
    .createTable('cash_spent')
    .addColumn('coin', 'text', key)
    .addColumn('kid', 'text', required)
    .addColumn('payment', 'text')
    .execute();
  await db.schema
    .createIndex('cash_spent_by_key')
    .on('cash_spent')
    .columns(['kid', 'coin'])
    .execute();

  await db.schema
    .createTable('cash_receipts')
    .addColumn('payment', 'text', key)
    .addColumn('bytes', types.bytes, required)
    .addColumn('credited', 'integer', required)
    .addColumn('claimed', 'integer', required)
    .addColumn('keep_until', 'integer', required)
    .execute();
  await db.schema
    .createIndex('cash_receipts_by_end')
    .on('cash_receipts')
    .column('keep_until')
    .execute();

  await db.schema
    .createTable('cash_claims')
    .addColumn('payment', 'text', required)
    .addColumn('coin', 'text', required)
    .addColumn('payee', 'text', required)
    .addColumn('cents', 'integer', required)
    .addColumn('accused', 'text')
    .addPrimaryKeyConstraint('cash_claims_key', ['payment', 'coin'])
    .execute();

  await db.schema
    .createTable('cash_cases')
    .addColumn('account', 'text', key)
    .addColumn('day', 'integer', required)
    .addColumn('coin', 'text', required)
    .addColumn('u', 'text', required)
    .addColumn('first', types.bytes, required)
    .addColumn('second', types.bytes, required)
    .execute();
};
