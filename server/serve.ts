// Puts the server together from its routes and jobs.

import type { Router } from 'express';
import { answerProblems, createApp, type Listening, listen } from '../host/http.ts';
import { admissionRoutes } from './admission/routes.ts';
import { ballotRoutes } from './ballots/routes.ts';
import { catalogRoutes } from './catalog/routes.ts';
import type { Context } from './context.ts';
import { deliveryRoutes } from './delivery/routes.ts';
import { fileRoutes } from './files/routes.ts';
import { loadGeoip } from './geoip.ts';
import { requireAdmin } from './http/admin.ts';
import { serviceRoutes } from './http/service.ts';
import { JOBS } from './jobs/all.ts';
import { startRunner } from './jobs/runner.ts';
import { tallyRoutes } from './tally/routes.ts';

const ROUTERS: readonly ((context: Context) => Router)[] = [
  serviceRoutes,
  fileRoutes,
  catalogRoutes,
  admissionRoutes,
  ballotRoutes,
  deliveryRoutes,
];

/** POST: does whatever is due now, and answers when it is done. */
export const RUN_JOBS_ROUTE = '/api/v1/jobs/run';

export async function serve(context: Context): Promise<Listening> {
  const { host, port, trustedProxies } = context.config.listen;
  loadGeoip(context);
  const app = createApp();
  app.set('trust proxy', trustedProxies);
  app.post(RUN_JOBS_ROUTE, requireAdmin(context), async (_request, response) => {
    await runner.runAll();
    response.status(204).end();
  });
  for (const routes of ROUTERS) app.use(routes(context));
  app.use(tallyRoutes(context, () => runner.runAll()));
  answerProblems(app, context.log);

  const server = await listen(app, host, port);
  const runner = startRunner(context, JOBS);
  return {
    url: server.url,
    async close() {
      await server.close();
      await runner.stop();
    },
  };
}
