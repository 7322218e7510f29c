// The PIR half of a catalog: each creative's record, and each group's seed and mask.
import { isDeepStrictEqual } from 'node:util';
import { newSeed, pirMask, pirPlan, pirShape } from '#core/node.js';
import { groupBy } from '../../host/group-by.ts';
import { toHex } from '../../protocol/bytes.ts';
import type { AdTerms, Delivery, PirParams } from '../../protocol/catalog.ts';
import type { WholeCatalog } from '../../protocol/pages.ts';
import { keepFiles, putFile } from '../store/files.ts';
import type { Store } from '../store/open.ts';
import { creativesInOrder } from './packs.ts';
import { dealShards, type Position } from './shards.ts';

/** How many creatives a device's one request of the day should bring. */
const CREATIVES_A_DAY = 32;

export interface ShowingAd {
  terms: AdTerms;
  creative: { sha256: string; length: number };
}

type PirDelivery = Extract<Delivery, { mode: 'pir' }>;

interface PirRecord extends Position {
  ad: string;
  sha256: string;
}

/** Records are as long as the longest creative. */
export function planPir(ads: readonly ShowingAd[]): PirParams {
  const longest = ads.reduce((most, { creative }) => Math.max(most, creative.length), 1);
  return pirPlan(Math.max(ads.length, 1), longest, CREATIVES_A_DAY);
}

export async function preparePir(
  store: Store,
  ads: readonly ShowingAd[],
  previous: WholeCatalog | null,
  keepUntil: number,
): Promise<{ delivery: PirDelivery; positions: Map<string, Position> }> {
  const params = planPir(ads);
  const { groups, shardsPerGroup } = pirShape(params);
  const groupOf = ({ shard }: Position): number => Math.floor(shard / shardsPerGroup);
  const before = reusable(previous, params);

  const hashes = new Map(ads.map(({ terms, creative }) => [terms.id, creative.sha256]));
  const stays = ({ ad, sha256 }: PirRecord): boolean => hashes.get(ad) === sha256;
  const positions = dealShards(
    ads.map(({ terms }) => terms),
    params,
    new Map(before.records.filter(stays).map(({ ad, shard, index }) => [ad, { shard, index }])),
    new Set(before.records.filter((record) => !stays(record)).map(groupOf)),
  );
  const records = [...hashes].map(([ad, sha256]) => ({
    ad,
    sha256,
    ...(positions.get(ad) as Position),
  }));

  const [old, current] = [groupBy(before.records, groupOf), groupBy(records, groupOf)];
  const delivery: PirDelivery = { mode: 'pir', params, groups: [] };
  for (let group = 0; group < groups; group++) {
    const here = current.get(group) ?? [];
    const same = contentOf(here) === contentOf(old.get(group) ?? []) && before.groups[group];
    if (same) await keepFiles(store, [same.mask], keepUntil);
    delivery.groups.push(same || (await buildGroup(store, params, group, here, keepUntil)));
  }
  return { delivery, positions };
}

function reusable(
  previous: WholeCatalog | null,
  params: PirParams,
): Pick<PirDelivery, 'groups'> & { records: PirRecord[] } {
  if (previous?.delivery.mode !== 'pir' || !isDeepStrictEqual(previous.delivery.params, params)) {
    return { groups: [], records: [] };
  }
  const records = previous.ads.flatMap(({ id, creative }) =>
    creative?.record ? [{ ad: id, sha256: creative.sha256, ...creative.record }] : [],
  );
  return { groups: previous.delivery.groups, records };
}

function contentOf(records: readonly PirRecord[]): string {
  return records
    .map(({ shard, index, sha256 }) => `${shard} ${index} ${sha256}`)
    .sort()
    .join();
}

async function buildGroup(
  store: Store,
  params: PirParams,
  group: number,
  records: readonly PirRecord[],
  keepUntil: number,
): Promise<PirDelivery['groups'][number]> {
  const creatives = await creativesInOrder(
    store,
    records.map(({ sha256 }) => sha256),
  );
  // The noise bound needs a keystream that the creatives' authors could not know, so it is drawn now.
  const seed = newSeed();
  const placed = records.map(({ shard, index }, turn) => ({
    shard,
    index,
    bytes: creatives[turn] as Uint8Array,
  }));
  const mask = await pirMask(params, group, seed, placed);
  return { seed: toHex(seed), mask: await putFile(store, mask, keepUntil) };
}
