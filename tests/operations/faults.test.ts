// Kills servers, workers and the database while ballots are in flight. The plan of faults follows
// BLINDTAB_FAULT_SEED. BLINDTAB_FULL=1 sends 2,000 ballots through 40 kills.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { freePort, service } from '../../demo/processes.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { allBatches, times, viewsOf } from '../support/ballots.ts';
import { post } from '../support/door.ts';
import { smallNetwork } from '../support/local-network.ts';
import { startNginx } from '../support/nginx.ts';
import { startPostgres } from '../support/postgres.ts';

const FULL = Boolean(process.env.BLINDTAB_FULL);
const SEED = process.env.BLINDTAB_FAULT_SEED ?? '1';
const WAVE = FULL ? 50 : 16;
const MAX_BATCH = FULL ? 100 : 12;
const TIME_LIMIT = FULL ? 1_200_000 : 300_000;
const COUNTRIES = ['DE', 'FR'];

/** A whole number below `limit` that depends on the seed and the label alone. */
function draw(label, limit) {
  return createHash('sha256').update(`${SEED}/${label}`).digest().readUInt32LE() % limit;
}

async function runFaults({ database, servers: serverCount, workers: workerCount, waves }) {
  const { network, press, slots, views } = await smallNetwork({
    database: { url: await database?.createDatabase() },
    privacy: { closing: 'daily', maxBatch: MAX_BATCH },
    buckets: { countries: COUNTRIES },
    jobs: { intervalMs: 500, leaseSeconds: 3 },
  });
  await network.server.stop();

  // The first server takes the network's own port, so the trustee meets the faults too.
  const ports = [Number(new URL(network.url).port), await freePort()].slice(0, serverCount);
  const env = { ...network.env, BLINDTAB_LOG_LEVEL: 'silent' };
  const run = (...args) => service('server', [...args, '--dir', network.dir], env);
  const noJobs = workerCount > 0 ? ['--no-jobs'] : [];
  const processes = [
    ...ports.map((port) => run('serve', '--port', `${port}`, ...noJobs)),
    ...Array.from({ length: workerCount }, () => run('worker')),
  ];
  onTestFinished(() => Promise.all(processes.map((each) => each.stop('SIGKILL'))));
  await Promise.all(processes.map((each) => each.start()));
  const nginx = await startNginx(ports);

  const faults = processes.map((each) => () => each.stop('SIGKILL').then(each.start));
  if (database) {
    faults.push((wave) => database.crash(wave % 2 ? 'SIGKILL' : 'SIGQUIT').then(database.start));
  }

  const seen = { failures: 0, dropped: 0, doubled: 0 };
  const deadline = Date.now() + TIME_LIMIT;
  const viaNginx = (body, hangUp) => nginx.ask(ROUTES.ballots, { body, hangUp });
  const direct = (body, port) => post(`http://127.0.0.1:${port}${ROUTES.ballots}`, body);

  /** Sends until a receipt comes, and never after, so that a false receipt would lose the ballot. */
  async function deliver(upload, label) {
    for (let attempt = 0; Date.now() < deadline; attempt++) {
      const way = draw(`${label}/${attempt}`, 5);
      if (way === 0) seen.dropped++;
      if (way === 1) seen.doubled++;
      const tries =
        way === 1
          ? [ports[0], ports.at(-1)].map((port) => direct(upload, port))
          : [viaNginx(upload, way === 0)];
      const statuses = (await Promise.allSettled(tries)).map(({ value }) => value?.status ?? 502);
      expect(statuses.filter((status) => status !== 200 && status < 500)).toEqual([]);
      if (statuses.includes(200)) return;
      if (way > 0) seen.failures++;
      await sleep(Math.min(50 * 2 ** attempt, 1000));
    }
    throw new Error('a ballot got no receipt in time');
  }

  const plain = Object.fromEntries([...slots.keys()].map((slot) => [slot, 0]));
  for (let wave = 0; wave < waves; wave++) {
    const uploads = await times(WAVE, (i) => {
      const slot = [...slots.keys()][draw(`slot/${wave}/${i}`, slots.size)];
      const count = 1 + draw(`views/${wave}/${i}`, 3);
      plain[slot] += count;
      const country = COUNTRIES[draw(`country/${wave}/${i}`, 2)];
      return press.ballot({ entries: [viewsOf(slot, count)], bucket: { country } });
    });
    // Each victim has one turn, and then they are drawn. It dies just after some receipt.
    const fault = faults[wave] ?? faults[draw(`victim/${wave}`, faults.length)];
    let receiptsToGo = 1 + draw(`moment/${wave}`, WAVE / 4);
    await times(WAVE, async (i) => {
      await deliver(uploads[i], `${wave}/${i}`);
      if (--receiptsToGo === 0) await fault(wave);
    });
  }

  // Nobody asks for the jobs here: the restarted processes must finish by themselves.
  network.setTime(network.now() + DAY_MS);
  const batches = await vi.waitFor(
    async () => {
      const all = await allBatches(network.context.store);
      expect(all.filter(({ state }) => state !== 'final')).toEqual([]);
      return all;
    },
    { timeout: deadline - Date.now(), interval: 250 },
  );
  expect(await views()).toEqual(plain);
  expect(batches.reduce((count, { ballots }) => count + ballots, 0)).toBe(waves * WAVE);
  expect(batches[0].ballots).toBe(MAX_BATCH);
  expect(processes.map((each) => each.isRunning())).not.toContain(false);
  if (FULL) console.log({ ballots: waves * WAVE, kills: waves, batches: batches.length, ...seen });
}

it(
  'counts each ballot once on PostgreSQL, with two servers and two workers',
  async () => {
    const database = await startPostgres({ fsync: true });
    onTestFinished(database.stop);
    await runFaults({ database, servers: 2, workers: 2, waves: FULL ? 40 : 5 });
  },
  2 * TIME_LIMIT,
);

it(
  'counts each ballot once on SQLite, with one server',
  async () => {
    await runFaults({ servers: 1, workers: 0, waves: FULL ? 40 : 3 });
  },
  2 * TIME_LIMIT,
);
