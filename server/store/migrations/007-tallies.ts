import type { Migration } from '../migrate.ts';
import { key, required, unique } from './columns.ts';

export const tallies: Migration = async (db, types) => {
  await db.schema
    .createTable('trustees')
    .addColumn('key', 'text', key)
    .addColumn('ticket', 'text', required)
    .addColumn('seen', 'bigint')
    .addColumn('cutoff', 'integer')
    .addColumn('last_opened', 'text')
    .addColumn('audits_passed', 'integer', required)
    .addColumn('audits_failed', 'integer', required)
    .addColumn('audits_excused', 'integer', required)
    .execute();

  await db.schema
    .createTable('setbacks')
    .addColumn('trustee', 'text', required)
    .addColumn('kind', 'text', required)
    .addColumn('subject', 'text', required)
    .addColumn('code', 'text', required)
    .addColumn('detail', 'text', required)
    .addColumn('time', 'bigint', required)
    .addColumn('retry_at', 'bigint', required)
    .addPrimaryKeyConstraint('setbacks_key', ['trustee', 'kind', 'subject'])
    .execute();

  await db.schema
    .createTable('noise')
    .addColumn('trustee', 'text', required)
    .addColumn('serial', 'text', required)
    .addColumn('manifest', 'text', required)
    .addColumn('day', 'integer', required)
    .addColumn('state', 'text', required)
    .addColumn('batch', 'text')
    .addColumn('asked', 'integer', required)
    .addColumn('signed', 'text', required)
    .addColumn('sum', types.bytes, required)
    .addPrimaryKeyConstraint('noise_key', ['trustee', 'serial'])
    .execute();
  await db.schema.createIndex('noise_by_state').on('noise').column('state').execute();
  await db.schema.createIndex('noise_by_batch').on('noise').column('batch').execute();

  await db.schema
    .createTable('requests')
    .addColumn('batch', 'text', key)
    .addColumn('id', 'text', unique)
    .addColumn('keys', 'text', required)
    .addColumn('proofs', 'text', required)
    .addColumn('file', 'text')
    .addColumn('totals', types.bytes)
    .execute();

  await db.schema
    .createTable('decryption_shares')
    .addColumn('request', 'text', required)
    .addColumn('trustee', 'text', required)
    .addColumn('signature', 'text', required)
    .addColumn('share', types.bytes, required)
    .addPrimaryKeyConstraint('decryption_shares_key', ['request', 'trustee'])
    .execute();

  await db.schema
    .createTable('losses')
    .addColumn('batch', 'text', key)
    .addColumn('reason', 'text', required)
    .execute();

  await db.schema
    .createTable('spent_keys')
    .addColumn('manifest', 'text', required)
    .addColumn('key', types.bytes, required)
    .addColumn('trustee', 'text', required)
    .addPrimaryKeyConstraint('spent_keys_key', ['manifest', 'key'])
    .execute();
};
