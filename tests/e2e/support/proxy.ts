// The proxy that a test's browser sends everything to. It records each request, passes on those for
// the origins that the test names, and refuses the rest, so nothing leaves this machine.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, request as send } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Recorded {
  method: string;
  /** For HTTPS, which is always refused, only the origin. */
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
  reply?: Reply;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** Answers one origin's requests. Throwing drops the connection. */
export type Site = (request: Recorded) => Reply | Promise<Reply>;

export async function startProxy() {
  const requests: Recorded[] = [];
  const sites = new Map<string, Site>();

  const server = createServer(async (request, response) => {
    try {
      const { method = '', headers } = request;
      const url = new URL(request.url ?? '');
      const recorded: Recorded = { method, url, headers, body: await buffer(request) };
      requests.push(recorded);
      const site = sites.get(url.origin) ?? (() => htmlPage('<title>No such site</title>', 502));
      recorded.reply = await site(recorded);
      // On a reused connection, a browser repeats a dropped request by itself.
      response.writeHead(recorded.reply.status, { ...recorded.reply.headers, connection: 'close' });
      response.end(recorded.reply.body);
    } catch {
      response.destroy();
    }
  });
  server.on('connect', ({ url, headers }, socket) => {
    requests.push({
      method: 'CONNECT',
      url: new URL(`https://${url}`),
      headers,
      body: Buffer.of(),
    });
    socket.on('error', () => socket.destroy());
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    port: (server.address() as AddressInfo).port,
    requests,
    /** By origin. */
    sites,
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export function htmlPage(html: string, status = 200): Reply {
  const headers = { 'content-type': 'text/html; charset=utf-8' };
  const body = Buffer.from(`<!doctype html><link rel="icon" href="data:,">${html}`);
  return { status, headers, body };
}

/** A site that is a server which the test has started. */
export function forwardTo(origin: string): (request: Recorded) => Promise<Reply> {
  return async ({ method, url, headers, body }) => {
    const outgoing = send(origin + url.pathname + url.search, { method, headers, agent: false });
    const [response] = await once(outgoing.end(body), 'response');
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
  };
}
