// PostgreSQL, set up to give the same values as SQLite and to outlive the database's restarts.
import {
  CompiledQuery,
  type Dialect,
  PostgresDialect,
  PostgresQueryCompiler,
  type QueryCompiler,
} from 'kysely';
import pg from 'pg';
import { Refusal } from '../../protocol/errors.ts';

/** Counts, sums and money are `bigint` or `numeric`, which the driver would return as text. */
function toNumber(text: string): number {
  const value = Number(text);
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError(`${text} is too large`);
  return value;
}

export function postgresDialect(url: string, connections: number): Dialect {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, toNumber);
  types.setTypeParser(pg.types.builtins.NUMERIC, toNumber);
  const pool = new pg.Pool({
    connectionString: url,
    max: connections,
    types,
    application_name: 'blindtab',
    connectionTimeoutMillis: 15_000,
    keepAlive: true,
    // A replica that vanishes in a transaction must not hold a batch's lock for ever.
    idle_in_transaction_session_timeout: 300_000,
  });
  // A lost connection fails the query that uses it. As an event it would end the process.
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  return new (class extends PostgresDialect {
    override createQueryCompiler(): QueryCompiler {
      return new CheckingCompiler();
    }
  })({
    pool,
    async onCreateConnection(connection) {
      await connection.executeQuery(CompiledQuery.raw(WAIT_FOR_DISK));
      await connection.executeQuery(CompiledQuery.raw(READ_COMMITTED));
    },
  });
}

/** PostgreSQL's text cannot hold U+0000. That is the sender's fault, and not a failure of ours. */
class CheckingCompiler extends PostgresQueryCompiler {
  protected override addParameter(parameter: unknown): void {
    if (typeof parameter === 'string' && parameter.includes('\0')) {
      throw new Refusal('bad_request', 'text may not contain the character U+0000');
    }
    super.addParameter(parameter);
  }
}

/** A receipt follows a commit, so a commit must wait for the disk. Stricter settings stay. */
const WAIT_FOR_DISK = `select set_config('synchronous_commit', 'on', false)
  where current_setting('synchronous_commit') = 'off'`;

/** We lock, and then read. At a stricter level that read would fail, or miss what the lock waited for. */
const READ_COMMITTED = "set default_transaction_isolation = 'read committed'";

function ignore(): void {}
