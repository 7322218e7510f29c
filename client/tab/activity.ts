import type { Activity, NetworkState, WaitingEvent } from '../api/activity.ts';
import { type AdEvent, DROPPED, QUEUE, VIEWS } from '../store/counting.ts';
import {
  BALLOTS,
  FAILED_CREATIVES,
  NETWORK,
  type Network,
  OUTBOX,
  QUERY,
  REQUESTS,
  SCHEDULE,
  SHELF,
  TASKS,
} from '../store/network.ts';
import { load, type StoredRecord } from '../store/record.ts';
import type { Reader } from '../store/storage.ts';

export async function readActivity(reader: Reader): Promise<Activity> {
  const newestFirst = async <T>(record: StoredRecord<T[]>): Promise<T[]> =>
    (await load(reader, record)).toReversed();
  const schedule = await load(reader, SCHEDULE);
  const network = await load(reader, NETWORK);
  const holds = async (key: string): Promise<boolean> => (await reader.keys(key)).length > 0;
  const resending = await holds(OUTBOX.key);

  return {
    seen: (await newestFirst(VIEWS)).map(({ label, at, reason, clicked }) => ({
      ...label,
      at,
      reason,
      clicked,
    })),
    waiting: (await newestFirst(QUEUE)).map(describeEvent),
    dropped: (await newestFirst(DROPPED)).map(describeEvent),
    ballots: await newestFirst(BALLOTS),
    requests: await newestFirst(REQUESTS),
    failedCreatives: await newestFirst(FAILED_CREATIVES),
    nextBallotAt: schedule?.[resending ? 'send' : 'seal'].at ?? null,
    nextFetchAt: schedule?.fetch.at ?? null,
    fetching: await holds(QUERY.key),
    network: network && describeNetwork(network, (await load(reader, SHELF)).length),
    fault: TASKS.map((task) => schedule?.[task].fault).find(Boolean) ?? null,
  };
}

function describeEvent({ label, at, kind }: AdEvent): WaitingEvent {
  return { ...label, at, kind };
}

function describeNetwork(network: Network, cachedAds: number): NetworkState {
  const { edition, catalog, serial, chainBrokenAt, confirmedAt, country, ads } = network;
  const { firstDay, lastDay, rules, minBatch } = network.manifest;
  return {
    manifest: network.manifestId,
    firstDay,
    lastDay,
    profile: rules.viewSigma > 0 && rules.flagSigma > 0 ? 'noised' : 'exact',
    layout: rules.layout,
    minBatch,
    edition,
    catalog,
    serial,
    chainBrokenAt,
    confirmedAt,
    country,
    ads,
    cachedAds,
  };
}
