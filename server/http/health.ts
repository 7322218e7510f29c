// What a load balancer and a monitor ask of a server or a worker.
import { setTimeout as delay } from 'node:timers/promises';
import { Router } from 'express';
import { Gauge } from 'prom-client';
import { Refusal } from '../../protocol/errors.ts';
import { SERVICE_ROUTES } from '../../protocol/routes.ts';
import type { Context } from '../context.ts';
import { ballotsByState } from '../store/housekeeping.ts';
import { ping } from '../store/open.ts';
import { bearerToken, isAdminToken, isSameToken } from './admin.ts';

const STORE_TIMEOUT_MS = 2000;

export function healthRoutes(context: Context): Router {
  const { store, config, metrics } = context;
  const ballots = new Gauge({
    name: 'blindtab_ballots',
    help: "The whole network's counted ballots, by the state of their batch",
    labelNames: ['state'],
    registers: [metrics],
  });

  return Router()
    .get(SERVICE_ROUTES.health, (_request, response) => {
      response.json({ ok: true });
    })
    .get(SERVICE_ROUTES.ready, async (_request, response) => {
      if (!(await promptly(ping(store).then(() => true)))) {
        throw new Refusal('not_ready', 'the database does not answer', 2);
      }
      response.json({ ok: true });
    })
    .get(SERVICE_ROUTES.metrics, async (request, response) => {
      const token = bearerToken(request) ?? '';
      const { metricsToken } = config.listen;
      if (!isAdminToken(context, token) && !(metricsToken && isSameToken(token, metricsToken))) {
        throw new Refusal('unauthorized', "this route needs the metrics token or the operator's");
      }
      // The other metrics matter most just when the database is away.
      const counts = (await promptly(ballotsByState(store))) ?? [];
      ballots.reset();
      for (const { state, count } of counts) ballots.set({ state }, count);
      response.type(metrics.contentType).send(await metrics.metrics());
    });
}

/** Null if the query fails or takes long. */
function promptly<T>(query: Promise<T>): Promise<T | null> {
  return Promise.race([query.catch(() => null), delay(STORE_TIMEOUT_MS, null, { ref: false })]);
}
