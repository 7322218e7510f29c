// Routes about the process itself.
import { Router } from 'express';
import { clockSetting } from '../../host/clock.ts';
import type { DemoNetwork } from '../../protocol/network.ts';
import { ROUTES, SERVICE_ROUTES } from '../../protocol/routes.ts';
import type { Context } from '../context.ts';
import { pinsOf } from '../pins.ts';

export function serviceRoutes({ config }: Context): Router {
  return Router()
    .get(SERVICE_ROUTES.health, (_request, response) => {
      response.json({ ok: true });
    })
    .get(ROUTES.demo, (request, response, next) => {
      const clock = clockSetting();
      if (!clock) return next();
      const pins = pinsOf(config, `http://127.0.0.1:${request.socket.localPort}`);
      response.json({ version: 1, pins, clock } satisfies DemoNetwork);
    });
}
