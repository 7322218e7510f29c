// Puts the server together from its routes and jobs.
import type { Router } from 'express';
import { answerProblems, createApp, type Listening, listen } from '../host/http.ts';
import { admissionRoutes } from './admission/routes.ts';
import { apiRoutes } from './api/routes.ts';
import { ballotRoutes } from './ballots/routes.ts';
import { catalogRoutes } from './catalog/routes.ts';
import type { Context } from './context.ts';
import { deliveryRoutes } from './delivery/routes.ts';
import { fileRoutes } from './files/routes.ts';
import { loadGeoip } from './geoip.ts';
import { requireAdmin } from './http/admin.ts';
import { healthRoutes } from './http/health.ts';
import { serviceRoutes } from './http/service.ts';
import { webRoutes } from './http/web.ts';
import { JOBS } from './jobs/all.ts';
import { startRunner } from './jobs/runner.ts';
import { tallyRoutes } from './tally/routes.ts';

const ROUTERS: readonly ((context: Context, runJobs: () => Promise<void>) => Router)[] = [
  serviceRoutes,
  fileRoutes,
  catalogRoutes,
  admissionRoutes,
  ballotRoutes,
  deliveryRoutes,
  apiRoutes,
  webRoutes,
  tallyRoutes,
];

/** POST: does whatever is due now, and answers when it is done. */
export const RUN_JOBS_ROUTE = '/api/v1/jobs/run';

/** With `jobs` off, workers run the jobs, and this process runs them only when asked to. */
export function serve(context: Context, { jobs = true } = {}): Promise<Listening> {
  loadGeoip(context);
  return start(context, ROUTERS, jobs);
}

/** Runs the jobs. It serves health and metrics, and no route for devices or trustees. */
export function work(context: Context): Promise<Listening> {
  return start(context, [], true);
}

async function start(
  context: Context,
  routers: typeof ROUTERS,
  periodic: boolean,
): Promise<Listening> {
  const { host, port, trustedProxies } = context.config.listen;
  const app = createApp();
  app.set('trust proxy', trustedProxies);
  app.post(RUN_JOBS_ROUTE, requireAdmin(context), async (_request, response) => {
    await runner.runAll();
    response.status(204).end();
  });
  // With workers, a trustee's answer waits for their next pass, and the server does no job for it.
  const wake = periodic ? () => runner.runAll() : async () => {};
  for (const routes of [healthRoutes, ...routers]) app.use(routes(context, wake));
  answerProblems(app, context.log);

  const server = await listen(app, host, port);
  const runner = startRunner(context, JOBS, { periodic });
  return {
    url: server.url,
    async close() {
      await server.close();
      await runner.stop();
    },
  };
}
