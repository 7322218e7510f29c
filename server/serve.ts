// Puts the server together from the routes, jobs and pages of all that is switched on.
import { answerProblems, createApp, type Listening, listen } from '../host/http.ts';
import { MODULE_NAMES, publicPath } from '../protocol/modules.ts';
import type { Context } from './context.ts';
import { requireAdmin } from './http/admin.ts';
import { healthRoutes } from './http/health.ts';
import { allowAnyPage } from './http/json.ts';
import { webRoutes } from './http/web.ts';
import { startRunner } from './jobs/runner.ts';
import { loadModules } from './modules/module.ts';

/** POST: does whatever is due now, and answers when it is done. */
export const RUN_JOBS_ROUTE = '/api/v1/jobs/run';

/** With `jobs` off, workers run the jobs, and this process runs them only when asked to. */
export function serve(context: Context, { jobs = true } = {}): Promise<Listening> {
  return start(context, { isPublic: true, periodic: jobs });
}

/** Runs the jobs. It serves health and metrics, and no route for devices or trustees. */
export function work(context: Context): Promise<Listening> {
  return start(context, { isPublic: false, periodic: true });
}

async function start(
  context: Context,
  { isPublic, periodic }: { isPublic: boolean; periodic: boolean },
): Promise<Listening> {
  const { host, port, trustedProxies } = context.config.listen;
  const modules = await loadModules(context.config);
  const app = createApp();
  app.set('trust proxy', trustedProxies);
  app.post(RUN_JOBS_ROUTE, requireAdmin(context), async (_request, response) => {
    await runner.runAll();
    response.status(204).end();
  });
  // With workers, a trustee's answer waits for their next pass, and the server does no job for it.
  const wake = periodic ? () => runner.runAll() : async () => {};
  app.use(healthRoutes(context));
  if (isPublic) {
    app.use(MODULE_NAMES.map(publicPath), allowAnyPage);
    for (const router of modules.flatMap(({ routes }) => routes(context, wake))) app.use(router);
    app.use(webRoutes(modules.flatMap(({ pages }) => pages)));
  }
  answerProblems(app, context.log);

  const server = await listen(app, host, port);
  const runner = startRunner(
    context,
    modules.flatMap(({ jobs }) => jobs),
    { periodic },
  );
  return {
    url: server.url,
    async close() {
      await server.close();
      await runner.stop();
    },
  };
}
