// Routes that take and give JSON.
import type { Request, RequestHandler } from 'express';
import type { z } from 'zod';
import { readBody } from '../../host/http.ts';
import { parseJson } from '../../protocol/parse.ts';

/** Reads at most `maxBytes`, of any content type. `answer` refuses by throwing a `Refusal`. */
export function jsonRoute<T>(
  schema: z.ZodType<T>,
  maxBytes: number,
  answer: (body: T, request: Request) => Promise<object>,
): RequestHandler {
  return async (request, response) => {
    const body = parseJson(schema, await readBody(request, maxBytes), 'the request');
    response.json(await answer(body, request));
  };
}

/** For routes that take no cookie. A browser still refuses to send a token from another site. */
export const allowAnyPage: RequestHandler = (_request, response, next) => {
  response.set({
    'Access-Control-Allow-Origin': '*',
    'Access-Control-Expose-Headers': 'Retry-After',
  });
  next();
};
