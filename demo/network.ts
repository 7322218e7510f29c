// A whole network on loopback: the real server, PIR server and trustees, each its own process with
// its own folder, on one shared clock. The demo, replay and the tests all run on it.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { signingPublicKey } from '#core/node.js';
import { CLOCK_FILE_VARIABLE } from '../host/clock.ts';
import { toHex } from '../protocol/bytes.ts';
import type { Trustee } from '../protocol/manifest.ts';
import type { Pins } from '../protocol/network.ts';
import { type Clock, DAY_MS, dayOf } from '../protocol/time.ts';
import { importCampaignFile } from '../server/campaigns/import.ts';
import type { ConfigInput } from '../server/config.ts';
import { type Context, closeContext, createNetworkFolder, openContext } from '../server/context.ts';
import { pinsOf } from '../server/pins.ts';
import { adTotals } from '../server/reports/totals.ts';
import { createTrustee, joinNetwork } from '../trustee/folder.ts';
import { shareClock } from './clock.ts';
import { freePort, type Service, service } from './processes.ts';
import { settle } from './settle.ts';

/** Idle polls are most of a quiet network's work. `settle` wakes a trustee that it waits for. */
const POLL_MS = 1500;

export interface NetworkOptions {
  /** Over these defaults: `exact`, batches of 1 that close at once, PIR, no enrolment limit. */
  config?: Partial<ConfigInput>;
  /** How many; the default is 2. */
  trustees?: number;
  /** Where the clock starts; the default is noon today. */
  time?: number;
  /** Its milliseconds for each real one. At 0, the default, only `setTime` moves it. */
  speed?: number;
  /** A campaign file to import, approve and publish. */
  campaigns?: string;
}

export interface LocalNetwork {
  url: string;
  /** The operator's folder. It goes when the network stops. */
  dir: string;
  pins: Pins;
  adminToken: string;
  /** The operator's view of its own store, as a command has it. */
  context: Context;
  /** What puts another process on this network's clock. */
  env: NodeJS.ProcessEnv;
  server: Service;
  /** Null in bundle mode. */
  pirServer: Service | null;
  trustees: (Trustee & Service & { dir: string })[];
  now: Clock;
  setTime(time: number): void;
  /** Imports, approves and publishes. */
  importCampaigns(path: string): ReturnType<typeof importCampaignFile>;
  /** Resolves once the server and the trustees have done all that is due. */
  settle(): Promise<void>;
  totals(): ReturnType<typeof adTotals>;
  stop(): Promise<void>;
}

export async function startNetwork(options: NetworkOptions = {}): Promise<LocalNetwork> {
  const root = await mkdtemp(join(tmpdir(), 'blindtab-'));
  const undo: (() => Promise<unknown>)[] = [() => rm(root, { recursive: true, force: true })];
  const stop = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    const network = { ...(await assemble(root, options, undo)), stop };
    if (options.campaigns) await network.importCampaigns(options.campaigns);
    return network;
  } catch (error) {
    await stop();
    throw error;
  }
}

async function assemble(
  root: string,
  { config = {}, trustees: count = 2, time, speed = 0 }: NetworkOptions,
  undo: (() => Promise<unknown>)[],
): Promise<Omit<LocalNetwork, 'stop'>> {
  const clock = shareClock(
    join(root, 'clock.json'),
    time ?? (dayOf(Date.now()) + 0.5) * DAY_MS,
    speed,
  );
  const env = { [CLOCK_FILE_VARIABLE]: clock.path };
  const [port, pirPort] = [config.listen?.port || (await freePort()), await freePort()];
  const url = `http://127.0.0.1:${port}`;

  const trustees: LocalNetwork['trustees'] = [];
  for (let number = 1; number <= count; number++) {
    const dir = join(root, `trustee-${number}`);
    const program = service('trustee', ['run', '--dir', dir, '--poll-ms', `${POLL_MS}`], env);
    trustees.push({
      ...(await createTrustee(dir, { name: `Trustee ${number}` })),
      ...program,
      dir,
    });
  }

  const dir = join(root, 'operator');
  await createNetworkFolder(dir, {
    version: 1,
    jobs: { intervalMs: 1000 },
    ...config,
    listen: { ...config.listen, port },
    trustees: trustees.map(({ name, key }) => ({ name, key })),
    privacy: { profile: 'exact', minBatch: 1, closing: 'eager', ...config.privacy },
    delivery: { mode: 'pir', pirServers: [[`http://127.0.0.1:${pirPort}`]], ...config.delivery },
    admission: { perPrefix: null, ...config.admission },
  });
  const context = await openContext(dir, clock.now);
  undo.push(() => closeContext(context));

  const pins = pinsOf(context.config, url);
  const operatorKey = toHex(signingPublicKey(context.keys.signing));
  const charter = { version: 1 as const, name: pins.name, operatorKey, trustees: pins.trustees };
  for (const trustee of trustees) {
    await joinNetwork(
      trustee.dir,
      { charter, server: url, policy: pins.floors },
      { now: clock.now },
    );
  }

  const server = service('server', ['serve', '--dir', dir], env);
  const ownsPir = context.config.delivery.mode === 'pir' && !config.delivery?.pirServers;
  const pirServer = ownsPir
    ? service('pirServer', ['--server', url, '--port', `${pirPort}`], env)
    : null;
  const followers = [...trustees, ...(pirServer ? [pirServer] : [])];
  undo.push(server.stop, () => Promise.all(followers.map((follower) => follower.stop())));
  await server.start();
  await Promise.all(followers.map((follower) => follower.start()));

  const settled = (): Promise<void> => settle({ url, context, trustees });
  return {
    url,
    dir,
    pins,
    adminToken: context.keys.admin,
    context,
    env,
    server,
    pirServer,
    trustees,
    now: clock.now,
    setTime: clock.set,
    async importCampaigns(path) {
      const imported = await importCampaignFile(context, path, { approve: true });
      await settled();
      return imported;
    },
    settle: settled,
    totals: () => adTotals(context.store),
  };
}
