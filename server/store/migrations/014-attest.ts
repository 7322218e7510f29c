import type { Migration } from '../migrate.ts';
import { key, required } from './columns.ts';

export const attest: Migration = async (db, types) => {
  await db.schema
    .createTable('attest_issuer')
    .addColumn('slot', 'integer', key)
    .addColumn('id', 'text', required)
    .addColumn('serial', 'integer', required)
    .addColumn('public_key', types.bytes, required)
    .addColumn('list', types.bytes, required)
    .execute();
  await db.schema
    .createTable('attest_revocations')
    .addColumn('id', 'text', key)
    .addColumn('serial', 'integer', required)
    .addColumn('expires', 'bigint')
    .addColumn('entry', types.bytes, required)
    .execute();
  await db.schema
    .createTable('attest_invitations')
    .addColumn('id', 'text', key)
    .addColumn('label', 'text', required)
    .addColumn('uses_left', 'integer', required)
    .addColumn('expires', 'bigint', required)
    .execute();
  await db.schema
    .createTable('attest_vehicles')
    .addColumn('id', 'text', key)
    .addColumn('label', 'text', required)
    .addColumn('enrolled_day', 'integer', required)
    .addColumn('nonce', 'text', required)
    .addColumn('key_hash', 'text')
    .addColumn('credential', types.bytes)
    .execute();
  await db.schema
    .createTable('attest_attestations')
    .addColumn('id', 'text', key)
    .addColumn('service', 'text', required)
    .addColumn('epoch', 'bigint', required)
    .addColumn('bucket', 'integer', required)
    .addColumn('expires', 'bigint', required)
    .addColumn('body', types.bytes, required)
    .execute();
  await db.schema
    .createIndex('attest_attestations_by_bucket')
    .on('attest_attestations')
    .columns(['service', 'epoch', 'bucket'])
    .execute();
  await db.schema
    .createIndex('attest_attestations_by_expiry')
    .on('attest_attestations')
    .column('expires')
    .execute();

  await db.schema
    .createTable('attest_gates')
    .addColumn('service', 'text', key)
    .addColumn('issuer', 'text', required)
    .addColumn('serial', 'bigint', required)
    .execute();
  await db.schema
    .createTable('attest_accounts')
    .addColumn('service', 'text', required)
    .addColumn('epoch', 'integer', required)
    .addColumn('account', 'text', required)
    .addColumn('nonce', 'text', required)
    .addColumn('issuer', 'text')
    .addColumn('bucket', 'integer')
    .addColumn('pseudonym', types.bytes)
    .addPrimaryKeyConstraint('attest_accounts_key', ['service', 'epoch', 'account'])
    .execute();
  await db.schema
    .createIndex('attest_accounts_by_bucket')
    .on('attest_accounts')
    .columns(['service', 'epoch', 'bucket'])
    .execute();
};
