// What every HTTP service does alike: bounded bodies, problem documents, listening and stopping.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import express, {
  type ErrorRequestHandler,
  type Express,
  type Request,
  type Response,
} from 'express';
import { asRefusal, ERROR_STATUS, type Problem, Refusal } from '../protocol/errors.ts';
import { PATIENCE_MS, readInto } from './body.ts';
import type { Logger } from './log.ts';

export function createApp(): Express {
  const app = express();
  app.disable('x-powered-by');
  app.disable('etag');
  app.use((_request, response, next) => {
    response.set({ 'X-Content-Type-Options': 'nosniff', 'Cache-Control': 'no-store' });
    next();
  });
  return app;
}

const BODY_STEP_BYTES = 256 * 1024;

/**
 * Reads a whole body, of any content type. One that states a larger size is refused unread, and one
 * that stalls is cut off.
 */
export async function readBody(request: Request, maxBytes: number): Promise<Buffer> {
  const stated = Number(request.headers['content-length'] ?? Number.NaN);
  const chunks: Buffer[] = [];
  let length = 0;
  while (!(stated > maxBytes) && length <= maxBytes) {
    // Memory follows what has come, not what was promised. One spare byte finds the end.
    const left = (Number.isNaN(stated) ? maxBytes : stated) + 1 - length;
    const chunk = Buffer.allocUnsafe(Math.min(left, BODY_STEP_BYTES));
    const filled = await readInto(request, chunk);
    chunks.push(chunk);
    length += filled;
    if (filled < chunk.length) return Buffer.concat(chunks, length);
  }
  throw new Refusal('too_large', `the body is over the limit of ${maxBytes} bytes`);
}

/** Goes after every route: answers unknown paths and errors with problem documents. */
export function answerProblems(app: Express, log: Logger): void {
  app.use(() => {
    throw new Refusal('not_found', 'there is no such route');
  });
  app.use(((error, request, response, _next) => {
    let refusal = asRefusal(error);
    if (error instanceof URIError) refusal = new Refusal('bad_request', 'the path is malformed');
    if (!refusal || refusal.code === 'internal') {
      log.error({ err: error, route: request.route?.path }, 'request failed');
      refusal = new Refusal('internal', 'the server failed; nothing was confirmed');
    }
    if (response.headersSent) return response.destroy();

    const { code, message, retryAfter } = refusal;
    const problem: Problem = { status: ERROR_STATUS[code], code, detail: message };
    if (retryAfter) response.set('Retry-After', String(retryAfter));
    response.status(problem.status).type('application/problem+json');
    return request.complete ? response.json(problem) : answerEarly(request, response, problem);
  }) satisfies ErrorRequestHandler);
}

const LINGER_MS = 2000;
const LINGER_BYTES = 8 * 2 ** 20;

/**
 * Answers while the body is still coming, then hangs up. Closing a socket with unread data resets
 * it and the sender may never see the answer, so a bounded amount more is read and thrown away.
 */
function answerEarly(request: Request, response: Response, problem: Problem): void {
  const body = Buffer.from(JSON.stringify(problem));
  response.set({ Connection: 'close', 'Content-Length': String(body.length) }).write(body);
  const hangUp = (): void => {
    clearTimeout(timer);
    response.end();
  };
  const timer = setTimeout(hangUp, LINGER_MS);
  let discarded = 0;
  request.once('close', hangUp).on('readable', () => {
    for (let chunk = request.read(); chunk; chunk = request.read()) discarded += chunk.length;
    if (request.complete || discarded > LINGER_BYTES) hangUp();
  });
}

const DRAIN_MS = 30_000;

export interface Listening {
  url: string;
  /** Stops accepting, and resolves once the requests in hand are answered, or after 30 s. */
  close(): Promise<void>;
}

/** Port 0 takes any free port. */
export async function listen(app: Express, host: string, port: number): Promise<Listening> {
  const limits = {
    headersTimeout: PATIENCE_MS,
    connectionsCheckingInterval: 2000,
    // Longer than a proxy keeps an idle connection, so that it never reuses one as it closes.
    keepAliveTimeout: 75_000,
  };
  const server = createServer(limits, app).listen(port, host);
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'another program is using it' : error.message;
    throw new Refusal('bad_config', `cannot listen on ${host} port ${port}: ${cause}`);
  });
  const bound = (server.address() as AddressInfo).port;
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${bound}`,
    async close() {
      const idle = setInterval(() => server.closeIdleConnections(), 50);
      const overdue = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(overdue);
      clearInterval(idle);
    },
  };
}
