import type { Migration } from '../migrate.ts';

export const attest: Migration = async (db, types) => {
  await db.schema
    .createTable('attest_issuer')
    .addColumn('slot', 'integer', (column) => column.primaryKey())
    .addColumn('id', 'text', (column) => column.notNull())
    .addColumn('serial', 'integer', (column) => column.notNull())
    .addColumn('public_key', types.bytes, (column) => column.notNull())
    .addColumn('list', types.bytes, (column) => column.notNull())
    .execute();
  await db.schema
    .createTable('attest_revocations')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('serial', 'integer', (column) => column.notNull())
    .addColumn('expires', 'bigint')
    .addColumn('entry', types.bytes, (column) => column.notNull())
    .execute();
  await db.schema
    .createTable('attest_invitations')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('label', 'text', (column) => column.notNull())
    .addColumn('uses_left', 'integer', (column) => column.notNull())
    .addColumn('expires', 'bigint', (column) => column.notNull())
    .execute();
  await db.schema
    .createTable('attest_vehicles')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('label', 'text', (column) => column.notNull())
    .addColumn('enrolled_day', 'integer', (column) => column.notNull())
    .addColumn('nonce', 'text', (column) => column.notNull())
    .addColumn('key_hash', 'text')
    .addColumn('credential', types.bytes)
    .execute();
  await db.schema
    .createTable('attest_attestations')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('service', 'text', (column) => column.notNull())
    .addColumn('epoch', 'bigint', (column) => column.notNull())
    .addColumn('bucket', 'integer', (column) => column.notNull())
    .addColumn('expires', 'bigint', (column) => column.notNull())
    .addColumn('body', types.bytes, (column) => column.notNull())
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
    .addColumn('service', 'text', (column) => column.primaryKey())
    .addColumn('issuer', 'text', (column) => column.notNull())
    .addColumn('serial', 'bigint', (column) => column.notNull())
    .execute();
  await db.schema
    .createTable('attest_accounts')
    .addColumn('service', 'text', (column) => column.notNull())
    .addColumn('epoch', 'integer', (column) => column.notNull())
    .addColumn('account', 'text', (column) => column.notNull())
    .addColumn('nonce', 'text', (column) => column.notNull())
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
