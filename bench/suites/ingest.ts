// Ballots a second through a real server's HTTP route and durable store, beside the core alone.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { Agent, request } from 'node:http';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import * as core from '#core/node.js';
import { ballotPress } from '../../demo/ballots.ts';
import { type LocalNetwork, startNetwork } from '../../demo/network.ts';
import { fromHex } from '../../protocol/bytes.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS, dayOf } from '../../protocol/time.ts';
import { decodeUpload } from '../../protocol/upload.ts';
import { GROUP_SIZE } from '../../server/ballots/queue.ts';
import { inChunks } from '../../server/store/chunks.ts';
import { epochOnDay } from '../../server/store/manifests.ts';

const ROUNDS = 3;
/** Making a ballot costs far more than checking one, so larger catalogs get fewer. */
const BALLOT_SLOTS = 96 * 4096;

export async function run({ ads = 4096 }: { ads?: number }): Promise<Record<string, unknown>> {
  const dir = await mkdtemp(join(tmpdir(), 'blindtab-bench-'));
  const campaigns = join(dir, 'ads.csv');
  await writeFile(campaigns, 'campaign,ad_id,headline,url\nHouse,a,An ad,https://shop.example/\n');
  const network = await startNetwork({
    trustees: 1,
    campaigns,
    config: {
      delivery: { mode: 'bundle', editionAds: Math.max(ads, 64) },
      epochs: { minSlots: ads },
      privacy: { closing: 'daily' },
      jobs: { intervalMs: 10_000 },
    },
  }).finally(() => rm(dir, { recursive: true }));
  try {
    return await measure(network);
  } finally {
    await network.stop();
  }
}

async function measure(network: LocalNetwork): Promise<Record<string, unknown>> {
  const { context, server, trustees } = network;
  const epoch = await epochOnDay(context.store, dayOf(network.now()));
  if (!epoch) throw new Error('the network has no manifest');
  const { rules } = epoch.manifest;
  await Promise.all(trustees.map((trustee) => trustee.stop()));

  const count = Math.min(Math.ceil(BALLOT_SLOTS / rules.ads), 512);
  console.error(`Making ${count} ballots for ${rules.ads} slots`);
  const press = await ballotPress(context, epoch);
  const uploads: Uint8Array[] = [];
  while (uploads.length < count) {
    const some = Array.from({ length: Math.min(8, count - uploads.length) }, () => press.ballot());
    uploads.push(...(await Promise.all(some)));
  }
  const verifier = await core.BallotVerifier.load(rules, fromHex(epoch.id), press.keys);
  const groups = [
    ...inChunks(
      uploads.map((upload) => decodeUpload(upload).payload),
      GROUP_SIZE,
    ),
  ];

  const costs = await processorCosts(rules, verifier, groups[0] ?? []);

  const agent = new Agent({ keepAlive: true, maxSockets: 4 * GROUP_SIZE });
  const times = { core: [] as number[], http: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    // The same ballots serve each round, so the server must forget them in between.
    for (const table of ['ballot_tokens', 'ballots', 'sums', 'batches'] as const) {
      await context.store.deleteFrom(table).execute();
    }
    times.core.push(await timeAll(groups, (group) => verifier.verify(group)));
    times.http.push(await timeAll(uploads, (upload) => cast(network.url, upload, agent)));
  }
  agent.destroy();

  // Every ballot has its receipt. After a crash, the decrypted report must still have them all.
  await server.stop('SIGKILL');
  network.setTime(network.now() + DAY_MS);
  await server.start();
  await Promise.all(trustees.map((trustee) => trustee.start()));
  await network.settle();
  const counted = (await network.totals()).reduce((sum, { views }) => sum + views, 0);

  const [coreMs, httpMs] = [Math.min(...times.core), Math.min(...times.http)];
  return {
    http_vs_core: coreMs / httpMs,
    lost: count - counted,
    ads: rules.ads,
    ballots: count,
    upload_bytes: uploads[0]?.length,
    threads: Number(process.env.RAYON_NUM_THREADS) || availableParallelism(),
    http_per_second: (1000 * count) / httpMs,
    core_per_second: (1000 * count) / coreMs,
    ...costs,
    http_ms: times.http.map(Math.round),
    core_ms: times.core.map(Math.round),
  };
}

/** What sizing needs: processor time for a ballot in a full group, for a lone one, and to fold a sum. */
async function processorCosts(
  rules: core.Rules,
  verifier: core.BallotVerifier,
  group: Uint8Array[],
): Promise<Record<string, number>> {
  async function each(count: number, work: () => Promise<unknown>): Promise<number> {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000 / count;
  }
  const lone = group.slice(0, 1);
  const sums = new Array<Uint8Array>(16).fill((await verifier.verify(lone)).sum);
  return {
    grouped_cpu_ms: await each(group.length, () => verifier.verify(group)),
    lone_cpu_ms: await each(1, () => verifier.verify(lone)),
    fold_cpu_ms: await each(sums.length, () => core.addSums(rules, sums)),
  };
}

async function timeAll<T>(items: T[], work: (item: T) => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await Promise.all(items.map(work));
  return performance.now() - started;
}

/** With Node's plain client, since the sender shares the server's cores. */
function cast(url: string, upload: Uint8Array, agent: Agent): Promise<void> {
  return new Promise((resolve, reject) => {
    request(url + ROUTES.ballots, { method: 'POST', agent }, (reply) => {
      const refusal = new Error(`a ballot got status ${reply.statusCode}`);
      reply.resume().on('end', () => (reply.statusCode === 200 ? resolve() : reject(refusal)));
    })
      .on('error', reject)
      .end(upload);
  });
}
