import type { Migration } from '../migrate.ts';
import { key, required } from './columns.ts';

export const admission: Migration = async (db, types) => {
  await db.schema
    .createTable('invitations')
    .addColumn('id', 'text', key)
    .addColumn('label', 'text', required)
    .addColumn('uses', 'integer', required)
    .addColumn('used', 'integer', required)
    .addColumn('last_day', 'integer')
    .addColumn('revoked', 'integer', required)
    .execute();

  await db.schema
    .createTable('devices')
    .addColumn('key', 'text', key)
    .addColumn('enrolled_day', 'integer', required)
    .addColumn('invitation', 'text')
    .addColumn('revoked', 'integer', required)
    .execute();
  await db.schema.createIndex('devices_by_invitation').on('devices').column('invitation').execute();

  await db.schema
    .createTable('enrolment_counts')
    .addColumn('day', 'integer', required)
    .addColumn('cell', 'integer', required)
    .addColumn('enrolments', 'integer', required)
    .addPrimaryKeyConstraint('enrolment_counts_key', ['day', 'cell'])
    .execute();

  await db.schema
    .createTable('token_issues')
    .addColumn('manifest', 'text', required)
    .addColumn('device', 'text', required)
    .addColumn('request', 'text', required)
    .addPrimaryKeyConstraint('token_issues_key', ['manifest', 'device'])
    .execute();

  await db.schema
    .createTable('ballot_tokens')
    .addColumn('manifest', 'text', required)
    .addColumn('day', 'integer', required)
    .addColumn('nonce', types.bytes, required)
    .addColumn('upload', types.bytes, required)
    .addColumn('verdict', 'text')
    .addColumn('detail', 'text')
    .addPrimaryKeyConstraint('ballot_tokens_key', ['manifest', 'day', 'nonce'])
    .execute();

  await db.schema
    .createTable('fetch_tokens')
    .addColumn('day', 'integer', required)
    .addColumn('nonce', types.bytes, required)
    .addColumn('answers', 'integer', required)
    .addPrimaryKeyConstraint('fetch_tokens_key', ['day', 'nonce'])
    .execute();

  await db.schema
    .createTable('refusals')
    .addColumn('day', 'integer', required)
    .addColumn('reason', 'text', required)
    .addColumn('uploads', 'bigint', required)
    .addPrimaryKeyConstraint('refusals_key', ['day', 'reason'])
    .execute();
};
