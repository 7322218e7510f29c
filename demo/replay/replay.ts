// Runs a log through real clients, a real server and real trustees, on a clock that jumps.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileCache } from '../../client/index.ts';
import { groupBy } from '../../host/group-by.ts';
import { GRACE_DAYS, MAX_ADS, type Profile } from '../../protocol/manifest.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { epochInForce } from '../../server/catalog/publish.ts';
import { type BatchState, batchesInState } from '../../server/store/batches.ts';
import { type Device, insist, simulateDevice } from '../device.ts';
import { type LocalNetwork, startNetwork } from '../network.ts';
import { forEachInPool } from '../pool.ts';
import type { LoggedEvent } from './log.ts';

/** Enough to keep the cores busy while some devices wait for the server. */
const DEVICES_AT_ONCE = 16;

export interface ReplayOptions {
  profile: Profile;
  minBatch: number;
  onProgress?(progress: { day: number; ballots: number; eventsLeft: number }): void;
  signal?: AbortSignal;
}

export interface ReplayResult {
  ballots: number;
  /** Ballots in batches too small to open. Their events are missing from `ads`. */
  unopened: number;
  ads: { ad: string; views: number; clicks: number; conversions: number }[];
}

export async function replay(
  events: readonly LoggedEvent[],
  options: ReplayOptions,
): Promise<ReplayResult> {
  const [first] = events;
  if (!first) return { ballots: 0, unopened: 0, ads: [] };

  const network = await startNetwork({
    time: noon(first.day),
    config: {
      name: 'Replay',
      privacy: {
        profile: options.profile,
        minBatch: options.minBatch,
        layout: 'lean',
        closing: 'epoch',
      },
      epochs: { leadDays: 0 },
      delivery: { mode: 'bundle', editionAds: MAX_ADS },
    },
  });
  try {
    const ids = await publishAds(network, [...new Set(events.map(({ ad }) => ad))]);
    await runDays(network, events, ids, options);
    return await readResult(network, ids);
  } finally {
    await network.stop();
  }
}

function noon(day: number): number {
  return (day + 0.5) * DAY_MS;
}

/** The log's names never leave this process: each ad becomes a numbered house ad. Gives its id. */
async function publishAds(network: LocalNetwork, names: string[]): Promise<Map<string, string>> {
  const path = join(network.dir, 'replay.csv');
  const rows = names.map((_, key) => `Replay,${key},Ad ${key},https://replay.example/\n`);
  await writeFile(path, `campaign,ad_id,headline,url\n${rows.join('')}`);
  const { ads } = await network.importCampaigns(path);
  const idOfKey = new Map(ads.map(({ id, key }) => [key, id]));
  return new Map(names.map((name, key) => [name, idOfKey.get(String(key)) as string]));
}

async function runDays(
  network: LocalNetwork,
  events: readonly LoggedEvent[],
  ids: ReadonlyMap<string, string>,
  { onProgress, signal }: ReplayOptions,
): Promise<void> {
  const days = groupBy(events, ({ day }) => day);
  const lastDays = new Map(events.map(({ device, day }) => [device, day]));
  const devices = new Map<string, Device>();
  const queued = new Set<string>();
  const sharedFiles: FileCache = new Map();
  const progress = { day: -1, ballots: 0, eventsLeft: events.length };
  let epochEnd = -1;

  while (days.size > 0 || queued.size > 0) {
    const day = queued.size > 0 ? progress.day + 1 : (days.keys().next().value as number);
    progress.day = day;
    if (day > epochEnd) {
      // Trustees refuse a batch long after its epoch, so stop by on the way over a gap in the log.
      if (epochEnd >= 0) await settleOn(network, epochEnd + 1);
      await settleOn(network, day);
      epochEnd = (await epochInForce(network.context)).manifest.lastDay;
      sharedFiles.clear();
    }
    network.setTime(noon(day));

    const today = groupBy(days.get(day) ?? [], ({ device }) => device);
    days.delete(day);
    await forEachInPool(new Set([...queued, ...today.keys()]), DEVICES_AT_ONCE, async (name) => {
      signal?.throwIfAborted();
      const device =
        devices.get(name) ?? (await simulateDevice(network, { creatives: false, sharedFiles }));
      const own = today.get(name) ?? [];
      await device.background.enqueue(
        own.map(({ ad, kind }) => ({ ad: ids.get(ad) as string, kind })),
      );
      insist(await device.background.sendNow());

      if (await device.background.queueIsEmpty()) queued.delete(name);
      else queued.add(name);
      if (queued.has(name) || (lastDays.get(name) ?? day) > day) devices.set(name, device);
      else devices.delete(name);
      progress.ballots += 1;
      progress.eventsLeft -= own.length;
      onProgress?.(progress);
    });
  }
  await settleOn(network, epochEnd + 1);
  await settleOn(network, epochEnd + GRACE_DAYS + 1);
}

function settleOn(network: LocalNetwork, day: number): Promise<void> {
  network.setTime(noon(day));
  return network.settle();
}

async function readResult(
  network: LocalNetwork,
  ids: ReadonlyMap<string, string>,
): Promise<ReplayResult> {
  const totals = new Map((await network.totals()).map((row) => [row.ad, row]));
  const ads = [...ids].map(([ad, id]) => {
    const { views = 0, clicks = 0, conversions = 0 } = totals.get(id) ?? {};
    return { ad, views, clicks, conversions };
  });
  const ballotsIn = async (state: BatchState): Promise<number> =>
    (await batchesInState(network.context.store, state)).reduce(
      (sum, { ballots }) => sum + ballots,
      0,
    );
  const unopened = await ballotsIn('unopened');
  return { ballots: (await ballotsIn('final')) + unopened, unopened, ads };
}
