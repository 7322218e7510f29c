import { resolve } from 'node:path';
import { Command } from 'commander';
import { collectDefaultMetrics } from 'prom-client';
import type { Listening } from '../../host/http.ts';
import { announce, untilStopped } from '../../host/process.ts';
import type { Context } from '../context.ts';
import { serve, work } from '../serve.ts';
import { dirOption, wholeNumber, withNetwork } from './options.ts';

interface ServeOptions {
  dir: string;
  port?: number;
  jobs: boolean;
  keepBallots?: string;
}

export function serveCommand(): Command {
  return new Command('serve')
    .description('run the server and its jobs until stopped')
    .addOption(dirOption())
    .option('--port <n>', 'listen here, not on listen.port', wholeNumber(0, 65_535))
    .option('--no-jobs', 'leave the jobs to `blindtab worker`')
    .option('--keep-ballots <dir>', 'keep accepted ballots, so that `verify` can recheck them')
    .action(({ dir, port, jobs, keepBallots }: ServeOptions) =>
      withNetwork(dir, (context) => {
        if (keepBallots) context.config.ingest.keepBallots = resolve(keepBallots);
        return runService(context, port, () => serve(context, { jobs }));
      }),
    );
}

export function workerCommand(): Command {
  return new Command('worker')
    .description('run the jobs alone until stopped')
    .addOption(dirOption())
    .option('--port <n>', 'for health and metrics; 0 takes any', wholeNumber(0, 65_535), 0)
    .action(({ dir, port }: { dir: string; port: number }) =>
      withNetwork(dir, (context) => runService(context, port, work)),
    );
}

export async function runService(
  context: Context,
  port: number | undefined,
  start: (context: Context) => Promise<Listening>,
): Promise<void> {
  context.config.listen.port = port ?? context.config.listen.port;
  collectDefaultMetrics({ register: context.metrics, eventLoopMonitoringPrecision: 100 });
  const service = await start(context);
  const stopped = untilStopped();
  announce(service.url);
  await stopped;
  await service.close();
}
