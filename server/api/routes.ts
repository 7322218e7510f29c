// Serves the console API from its table of operations.
import { type Request, Router } from 'express';
import { z } from 'zod';
import { readBody } from '../../host/http.ts';
import {
  API_BASE,
  OPERATIONS,
  type Operation,
  type OperationName,
  routeOf,
  SMALL_BODY_BYTES,
} from '../../protocol/console/operations.ts';
import { Refusal } from '../../protocol/errors.ts';
import { parse, parseJson } from '../../protocol/parse.ts';
import type { Context } from '../context.ts';
import type { Download, Handlers } from './call.ts';
import { admit, refuseOtherSites } from './guard.ts';
import { accountHandlers } from './handlers/accounts.ts';
import { campaignHandlers } from './handlers/campaigns.ts';
import { editHandlers } from './handlers/edits.ts';
import { networkHandlers } from './handlers/network.ts';
import { reportHandlers } from './handlers/reports.ts';
import { describeApi } from './openapi.ts';

const HANDLERS: Handlers = {
  ...accountHandlers,
  ...campaignHandlers,
  ...editHandlers,
  ...reportHandlers,
  ...networkHandlers,
};

export function apiRoutes(context: Context): Router {
  const router = Router().get(`${API_BASE}/openapi.json`, (_request, response) => {
    response.json(describeApi(context.config.name));
  });
  for (const [name, operation] of Object.entries<Operation>(OPERATIONS)) {
    const { method, path } = routeOf(operation);
    const handle = HANDLERS[name as OperationName] as (call: object) => Promise<unknown>;
    const verb = method.toLowerCase() as 'get' | 'post' | 'patch' | 'delete';
    router[verb](path.replace(/\{(\w+)\}/g, ':$1'), async (request, response) => {
      refuseOtherSites(context, request);
      const caller = await admit(context, request, operation);
      const input = await readInput(request, operation);
      const reply = await handle({ context, caller, input, request, response });

      const { output } = operation;
      if (output === null) {
        response.status(204).end();
      } else if (typeof output === 'string') {
        const { bytes, name } = reply as Download;
        if (name) response.attachment(name);
        response.type(output).send(Buffer.from(bytes));
      } else {
        // Parsing drops every field that the description does not promise.
        response.json(parse(output, reply, 'the reply', 'internal'));
      }
    });
  }
  return router;
}

async function readInput(request: Request, operation: Operation): Promise<unknown> {
  let fields: object = request.query;
  if (routeOf(operation).hasBody) {
    const body = await readBody(request, operation.maxBytes ?? SMALL_BODY_BYTES);
    // No form of another site can send this type.
    if (!request.get('content-type')?.startsWith('application/json')) {
      throw new Refusal('bad_request', 'send the body with Content-Type: application/json');
    }
    fields = body.length > 0 ? parseJson(z.looseObject({}), body, 'the body') : {};
  }
  return parse(operation.input, { ...fields, ...request.params }, 'the request');
}
