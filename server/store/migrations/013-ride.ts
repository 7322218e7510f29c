import type { Migration } from '../migrate.ts';
import { key, required } from './columns.ts';

export const ride: Migration = async (db, types) => {
  await db.schema
    .createTable('ride_accounts')
    .addColumn('key', 'text', key)
    .addColumn('role', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('plate', 'text')
    .addColumn('vehicle', 'text')
    .addColumn('payee', 'text')
    .addColumn('stars', 'integer', required)
    .addColumn('ratings', 'integer', required)
    .addColumn('enrolled_day', 'integer', required)
    .execute();

  await db.schema
    .createTable('ride_issues')
    .addColumn('account', 'text', required)
    .addColumn('day', 'integer', required)
    .addColumn('request', 'text', required)
    .addColumn('band', 'integer', required)
    .addPrimaryKeyConstraint('ride_issues_key', ['day', 'account'])
    .execute();

  await db.schema
    .createTable('ride_certificates')
    .addColumn('key', 'text', key)
    .addColumn('account', 'text', required)
    .addColumn('day', 'integer', required)
    .execute();

  await db.schema
    .createTable('ride_spent')
    .addColumn('key', 'text', key)
    .addColumn('day', 'integer', required)
    .addColumn('purpose', 'text', required)
    .execute();

  await db.schema
    .createTable('ride_sessions')
    .addColumn('key', 'text', key)
    .addColumn('zone', 'integer', required)
    .addColumn('band', 'integer', required)
    .addColumn('seen_at', 'bigint', required)
    .addColumn('pick', 'text')
    .addColumn('held_until', 'bigint', required)
    .addColumn('ended', 'integer', required)
    .execute();

  await db.schema
    .createTable('ride_requests')
    .addColumn('key', 'text', key)
    .addColumn('zone', 'integer', required)
    .addColumn('band', 'integer', required)
    .addColumn('closes_at', 'bigint', required)
    .addColumn('answers', 'integer', required)
    .addColumn('picks', 'integer', required)
    .addColumn('driver_bytes', 'integer', required)
    .addColumn('query', types.bytes, required)
    .execute();

  await db.schema
    .createTable('ride_seats')
    .addColumn('request', 'text', required)
    .addColumn('seat', 'integer', required)
    .addColumn('session', 'text', required)
    .addColumn('closes_at', 'bigint', required)
    .addColumn('reply', types.bytes)
    .addPrimaryKeyConstraint('ride_seats_key', ['request', 'seat'])
    .execute();

  await db.schema
    .createTable('ride_picks')
    .addColumn('id', 'text', key)
    .addColumn('rider', 'text', required)
    .addColumn('driver', 'text', required)
    .addColumn('seat', 'integer', required)
    .addColumn('commitment', 'text', required)
    .addColumn('rider_band', 'integer', required)
    .addColumn('driver_band', 'integer', required)
    .addColumn('state', 'text', required)
    .addColumn('offered_until', 'bigint', required)
    .addColumn('rider_sent', 'integer', required)
    .addColumn('driver_sent', 'integer', required)
    .addColumn('seen_at', 'bigint', required)
    .execute();

  await db.schema
    .createTable('ride_messages')
    .addColumn('pick', 'text', required)
    .addColumn('sender', 'text', required)
    .addColumn('number', 'integer', required)
    .addColumn('sent_at', 'bigint', required)
    .addColumn('body', types.bytes, required)
    .addPrimaryKeyConstraint('ride_messages_key', ['pick', 'sender', 'number'])
    .execute();

  await db.schema
    .createTable('ride_claims')
    .addColumn('certificate', 'text', required)
    .addColumn('purpose', 'text', required)
    .addColumn('day', 'integer', required)
    .addColumn('claim', 'text', required)
    .addPrimaryKeyConstraint('ride_claims_key', ['certificate', 'purpose'])
    .execute();

  await db.schema
    .createTable('ride_cases')
    .addColumn('id', 'text', key)
    .addColumn('record', 'text', required)
    .addColumn('kind', 'text', required)
    .addColumn('opened_by', 'text', required)
    .addColumn('rider', 'text', required)
    .addColumn('driver', 'text', required)
    .addColumn('day', 'integer', required)
    .addColumn('fare', 'integer', required)
    .addColumn('statement', 'text', required)
    .addColumn('response', 'text')
    .addColumn('state', 'text', required)
    .addColumn('opened_day', 'integer', required)
    .execute();

  await db.schema
    .createTable('ride_letters')
    .addColumn('case_id', 'text', (column) =>
      column.notNull().references('ride_cases.id').onDelete('cascade'),
    )
    .addColumn('sender', 'text', required)
    .addColumn('number', 'integer', required)
    .addColumn('position', 'integer', required)
    .addColumn('body', types.bytes, required)
    .addPrimaryKeyConstraint('ride_letters_key', ['case_id', 'sender', 'number'])
    .execute();

  await db.schema
    .createTable('ride_counts')
    .addColumn('day', 'integer', required)
    .addColumn('zone', 'integer', required)
    .addColumn('requests', 'integer', required)
    .addColumn('drivers', 'bigint', required)
    .addColumn('accepted', 'integer', required)
    .addPrimaryKeyConstraint('ride_counts_key', ['day', 'zone'])
    .execute();

  const indexes: [table: string, ...columns: string[]][] = [
    ['ride_certificates', 'day'],
    ['ride_claims', 'day'],
    ['ride_spent', 'day'],
    ['ride_sessions', 'zone', 'seen_at'],
    ['ride_seats', 'session', 'closes_at'],
    ['ride_seats', 'closes_at'],
    ['ride_cases', 'rider'],
    ['ride_cases', 'driver'],
  ];
  for (const [table, ...columns] of indexes) {
    await db.schema.createIndex(`${table}_by_${columns[0]}`).on(table).columns(columns).execute();
  }
};
