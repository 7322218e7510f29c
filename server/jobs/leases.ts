// On PostgreSQL, pg-boss gives each job to one worker at a time, and takes it back from a dead one.
// A job carries no data: it looks at the store for what is due, so a lost one loses nothing.
import PgBoss from 'pg-boss';
import type { Context } from '../context.ts';

export class Leases {
  readonly #boss: PgBoss;
  readonly #seconds: number;

  private constructor(boss: PgBoss, seconds: number) {
    this.#boss = boss;
    this.#seconds = seconds;
  }

  static async start({ config, log }: Context, url: string, names: string[]): Promise<Leases> {
    const { leaseSeconds } = config.jobs;
    const boss = new PgBoss({
      connectionString: url,
      application_name: 'blindtab-jobs',
      max: 2,
      schedule: false,
      maintenanceIntervalSeconds: Math.ceil(leaseSeconds / 10),
    });
    boss.on('error', ({ message }) => log.warn({ cause: message }, 'the job queue is unreachable'));
    try {
      await boss.start();
      // `stately` allows one job of a name to wait and one to run.
      for (const name of names) await boss.createQueue(name, { name, policy: 'stately' });
    } catch (error) {
      await boss.stop({ graceful: false });
      throw error;
    }
    return new Leases(boss, leaseSeconds);
  }

  /** Runs `work` unless another worker holds the job. */
  async ifFree(name: string, work: () => Promise<void>): Promise<void> {
    const boss = this.#boss;
    if ((await boss.getQueueSize(name, { before: 'completed' })) === 0) {
      await boss.send(name, {}, { expireInSeconds: this.#seconds, retryLimit: 0 });
    }
    const [job] = await boss.fetch(name, { ignoreStartAfter: true });
    if (!job) return;
    try {
      await work();
    } finally {
      await boss.deleteJob(name, job.id);
    }
  }

  stop(): Promise<void> {
    return this.#boss.stop({ graceful: false });
  }
}
