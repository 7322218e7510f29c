// What a demo tells the demo build of the extension.
import { Router } from 'express';
import { clockSetting } from '../../host/clock.ts';
import type { DemoNetwork } from '../../protocol/network.ts';
import { ROUTES } from '../../protocol/routes.ts';
import type { Context } from '../context.ts';
import { pinsOf } from '../pins.ts';

export function serviceRoutes({ config }: Context): Router {
  return Router().get(ROUTES.demo, (request, response, next) => {
    const clock = clockSetting();
    if (!clock) return next();
    const pins = pinsOf(config, `http://127.0.0.1:${request.socket.localPort}`);
    response.json({ version: 1, pins, clock } satisfies DemoNetwork);
  });
}
