import type { Migration } from '../migrate.ts';

export const admission: Migration = async (db, types) => {
  await db.schema
    .createTable('invitations')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('label', 'text', (column) => column.notNull())
    .addColumn('uses', 'integer', (column) => column.notNull())
    .addColumn('used', 'integer', (column) => column.notNull())
    .addColumn('last_day', 'integer')
    .addColumn('revoked', 'integer', (column) => column.notNull())
    .execute();

  await db.schema
    .createTable('devices')
    .addColumn('key', 'text', (column) => column.primaryKey())
    .addColumn('enrolled_day', 'integer', (column) => column.notNull())
    .addColumn('invitation', 'text')
    .addColumn('revoked', 'integer', (column) => column.notNull())
    .execute();
  await db.schema.createIndex('devices_by_invitation').on('devices').column('invitation').execute();

  await db.schema
    .createTable('enrolment_counts')
    .addColumn('day', 'integer', (column) => column.notNull())
    .addColumn('cell', 'integer', (column) => column.notNull())
    .addColumn('enrolments', 'integer', (column) => column.notNull())
    .addPrimaryKeyConstraint('enrolment_counts_key', ['day', 'cell'])
    .execute();

  await db.schema
    .createTable('token_issues')
    .addColumn('manifest', 'text', (column) => column.notNull())
    .addColumn('device', 'text', (column) => column.notNull())
    .addColumn('request', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('token_issues_key', ['manifest', 'device'])
    .execute();

  await db.schema
    .createTable('ballot_tokens')
    .addColumn('manifest', 'text', (column) => column.notNull())
    .addColumn('day', 'integer', (column) => column.notNull())
    .addColumn('nonce', types.bytes, (column) => column.notNull())
    .addColumn('upload', types.bytes, (column) => column.notNull())
    .addColumn('verdict', 'text')
    .addColumn('detail', 'text')
    .addPrimaryKeyConstraint('ballot_tokens_key', ['manifest', 'day', 'nonce'])
    .execute();

  await db.schema
    .createTable('fetch_tokens')
    .addColumn('day', 'integer', (column) => column.notNull())
    .addColumn('nonce', types.bytes, (column) => column.notNull())
    .addColumn('answers', 'integer', (column) => column.notNull())
    .addPrimaryKeyConstraint('fetch_tokens_key', ['day', 'nonce'])
    .execute();

  await db.schema
    .createTable('refusals')
    .addColumn('day', 'integer', (column) => column.notNull())
    .addColumn('reason', 'text', (column) => column.notNull())
    .addColumn('uploads', 'bigint', (column) => column.notNull())
    .addPrimaryKeyConstraint('refusals_key', ['day', 'reason'])
    .execute();
};
