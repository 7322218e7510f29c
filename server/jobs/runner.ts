// Jobs look at the store and do whatever is due, so each is safe to kill, repeat and race.
import type { Context } from '../context.ts';

export interface Job {
  name: string;
  run(context: Context): Promise<void>;
}

export interface Runner {
  /** Resolves after a pass that began after this call. */
  runAll(): Promise<void>;
  stop(): Promise<void>;
}

/** Runs every job in order, again and again, in this process. A failed job is tried next pass. */
export function startRunner(context: Context, jobs: readonly Job[]): Runner {
  let current: Promise<void> = Promise.resolve();
  let next: Promise<void> | null = null;

  function runAll(): Promise<void> {
    next ??= current.then(() => {
      next = null;
      current = runJobs(context, jobs);
      return current;
    });
    return next;
  }

  const timer = setInterval(runAll, context.config.jobs.intervalMs);
  void runAll();
  return {
    runAll,
    async stop() {
      clearInterval(timer);
      await (next ?? current);
    },
  };
}

async function runJobs(context: Context, jobs: readonly Job[]): Promise<void> {
  for (const job of jobs) {
    await job.run(context).catch((err) => context.log.error({ err, job: job.name }, 'job failed'));
  }
}
