// The routes that devices post to, served in this process with no job running behind them.
import { onTestFinished } from 'vitest';
import { answerProblems, createApp, listen } from '../../host/http.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { admissionRoutes } from '../../server/admission/routes.ts';
import { ballotRoutes } from '../../server/ballots/routes.ts';
import { deliveryRoutes } from '../../server/delivery/routes.ts';

export async function openDoor(context) {
  context.log.level = 'silent';
  const app = createApp().set('trust proxy', context.config.listen.trustedProxies);
  for (const routes of [admissionRoutes, ballotRoutes, deliveryRoutes]) app.use(routes(context));
  answerProblems(app, context.log);
  const { url, close } = await listen(app, '127.0.0.1', 0);
  onTestFinished(close);
  return {
    url,
    post: (route, body, headers) => post(url + route, body, headers),
    cast: async (upload) => (await post(url + ROUTES.ballots, upload)).code,
  };
}

/** `code` is the refusal's, or `ok`. */
export async function post(url, body, headers = {}) {
  const response = await fetch(url, { method: 'POST', body, headers });
  const bytes = Buffer.from(await response.arrayBuffer());
  const json = response.headers.get('content-type')?.includes('json') ? JSON.parse(bytes) : null;
  return {
    status: response.status,
    code: response.ok ? 'ok' : json?.code,
    retryAfter: Number(response.headers.get('retry-after')),
    json,
    bytes,
  };
}

/** How often each value occurs. */
export function countOf(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}
