import { onTestFinished } from 'vitest';
import { DAY_MS, dayOfDate } from '../../protocol/time.ts';
import { closeContext, createNetworkFolder, openContext } from '../../server/context.ts';
import { serve } from '../../server/serve.ts';
import { forFile } from './file-scope.ts';
import { tempDir } from './folders.ts';
import { startPostgres } from './postgres.ts';

export const FIRST_DAY = dayOfDate('2030-01-01');

/** For `describe.each`. `BLINDTAB_TEST_ENGINE=postgres` moves every other test over as well. */
export const ENGINES = ['sqlite', 'postgres'];

const postgres = forFile(startPostgres);

/** The URL of an empty database. A test file's databases share one server, started when needed. */
export async function emptyDatabase() {
  return (await postgres()).createDatabase();
}

/** The `database` settings of a fresh store. */
export async function testDatabase(engine = process.env.BLINDTAB_TEST_ENGINE) {
  return engine === 'postgres' ? { url: await emptyDatabase() } : {};
}

/** A server's context in this process, on a fresh store and a clock that the test moves. */
export async function testContext(config = {}, engine = undefined) {
  const dir = tempDir();
  const database = await testDatabase(engine);
  await createNetworkFolder(dir, { version: 1, listen: { port: 0 }, database, ...config });
  const clock = { time: FIRST_DAY * DAY_MS + DAY_MS / 2 };
  return { context: await replicaOf({ dir, now: () => clock.time }), clock };
}

/** Another context on the same folder and store, as a second process would have. */
export async function replicaOf({ dir, now }) {
  const context = await openContext(dir, now);
  onTestFinished(() => closeContext(context));
  return context;
}

/** Serves a context until the test ends. */
export async function served(context) {
  const server = await serve(context, { jobs: false });
  onTestFinished(() => server.close());
  return server.url;
}
