// A PIR server. It stores nothing: all that it holds is rebuilt from the server's public files.
import { answerProblems, createApp, type Listening, listen } from '../host/http.ts';
import type { Logger } from '../host/log.ts';
import { PIR_ROUTES, type PirPart } from '../protocol/pir.ts';
import { SERVICE_ROUTES } from '../protocol/routes.ts';
import { answerRoute, type Limits } from './answers.ts';
import { Library } from './library.ts';
import { createMetrics } from './metrics.ts';
import { createUpstream } from './upstream.ts';

export interface Settings extends Limits {
  /** The origin of the server whose directory it follows. */
  server: string;
  host: string;
  port: number;
  part: PirPart;
  /** The time between readings of the directory. */
  pollMs: number;
}

/** Listens at once, whether or not the server is up yet. */
export async function servePir(settings: Settings, log: Logger): Promise<Listening> {
  const stopping = new AbortController();
  const library = new Library(createUpstream(settings.server, stopping.signal), settings.part, log);
  const metrics = createMetrics(library);

  const app = createApp();
  app.post(PIR_ROUTES.answers, answerRoute(library, metrics, settings));
  app.get(SERVICE_ROUTES.health, (_request, response) => {
    response.json({ ok: true });
  });
  app.get(SERVICE_ROUTES.ready, (_request, response) => {
    const { hindrance } = library;
    if (hindrance) throw hindrance;
    response.json({ ok: true });
  });
  app.get(SERVICE_ROUTES.metrics, async (_request, response) => {
    response.type(metrics.registry.contentType).send(await metrics.registry.metrics());
  });
  answerProblems(app, log);

  const listening = await listen(app, settings.host, settings.port);
  void library.refresh();
  const poll = setInterval(() => void library.refresh(), settings.pollMs);
  return {
    url: listening.url,
    async close() {
      clearInterval(poll);
      await listening.close();
      stopping.abort();
      await library.close();
    },
  };
}
