// Jobs look at the store and do whatever is due, so each is safe to kill, repeat and race.
import { Counter, Gauge } from 'prom-client';
import type { Context } from '../context.ts';
import type { Leases } from './leases.ts';

export interface Job {
  name: string;
  /** It splits its own work, so every worker runs it at once. */
  shared?: true;
  run(context: Context): Promise<void>;
}

export interface Runner {
  /** Resolves after a pass over every job, in this process, that began after this call. */
  runAll(): Promise<void>;
  /** Resolves once the job in hand has ended. */
  stop(): Promise<void>;
}

/**
 * Runs the jobs in order, again and again unless `periodic` is off. On PostgreSQL those passes
 * leave out a job that another process is running. A failed job is tried next pass.
 */
export function startRunner(
  context: Context,
  jobs: readonly Job[],
  { periodic = true } = {},
): Runner {
  const { config, log } = context;
  const runJob = measured(context);
  let current: Promise<void> = Promise.resolve();
  let next: Promise<void> | null = null;
  let isAskedFor = false;
  let isStopping = false;
  let leases: Leases | null = null;

  async function pass(): Promise<void> {
    const url = isAskedFor ? undefined : config.database.url;
    isAskedFor = false;
    if (url && !leases) {
      const names = jobs.map(({ name }) => name);
      leases = await (await import('./leases.ts')).Leases.start(context, url, names);
    }
    for (const job of jobs) {
      if (isStopping) return;
      await (url && !job.shared ? leases?.ifFree(job.name, () => runJob(job)) : runJob(job));
    }
  }

  function schedule(): Promise<void> {
    next ??= current.then(() => {
      next = null;
      current = pass().catch((err) => log.error({ err }, 'cannot take jobs from the database'));
      return current;
    });
    return next;
  }

  const timer = periodic ? setInterval(schedule, config.jobs.intervalMs) : undefined;
  if (periodic) void schedule();
  return {
    runAll() {
      isAskedFor = true;
      return schedule();
    },
    async stop() {
      clearInterval(timer);
      isStopping = true;
      await (next ?? current);
      await leases?.stop();
    },
  };
}

/** Runs a job, and reports its failure in place of throwing it. */
function measured(context: Context): (job: Job) => Promise<void> {
  const labelled = { labelNames: ['task'], registers: [context.metrics] };
  const seconds = new Counter({
    name: 'blindtab_job_seconds_total',
    help: 'Time spent in each job',
    ...labelled,
  });
  const failures = new Counter({
    name: 'blindtab_job_failures_total',
    help: 'Runs of each job that failed',
    ...labelled,
  });
  const succeeded = new Gauge({
    name: 'blindtab_job_last_success_timestamp_seconds',
    help: 'When each job last ran to its end in this process',
    ...labelled,
  });
  return async (job) => {
    const labels = { task: job.name };
    const started = performance.now();
    try {
      await job.run(context);
      succeeded.setToCurrentTime(labels);
    } catch (err) {
      failures.inc(labels);
      context.log.error({ err, job: job.name }, 'job failed');
    }
    seconds.inc(labels, (performance.now() - started) / 1000);
  };
}
