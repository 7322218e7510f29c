// Deals ads over PIR shards. A device gets one ad from each shard, so ads of one topic must lie in
// different shards. A group whose records stay the same keeps its mask, which devices have cached.
import { pirShape } from '#core/node.js';
import type { AdTerms, PirParams } from '../../protocol/catalog.ts';
import { byTopic, shuffled } from './order.ts';

export interface Position {
  shard: number;
  index: number;
}

/** Filling gaps spreads topics less well, so past this share of new ads all are dealt afresh. */
const MOST_NEWCOMERS = 1 / 4;

/**
 * The position of each ad, by id. `kept` has the ads that may stay where they are, and `changed`
 * the groups that must be rebuilt anyway; new ads go there first.
 */
export function dealShards(
  ads: readonly AdTerms[],
  params: PirParams,
  kept: ReadonlyMap<string, Position>,
  changed: ReadonlySet<number>,
): Map<string, Position> {
  const { groups, shardsPerGroup } = pirShape(params);
  const afresh = ads.length - kept.size > (groups === 1 ? 0 : ads.length * MOST_NEWCOMERS);
  const positions = new Map(afresh ? [] : kept);
  const newcomers = ads.filter(({ id }) => !positions.has(id)).sort(byTopic);

  const taken = new Set(
    [...positions.values()].map(({ shard, index }) => shard * params.shardSize + index),
  );
  const gapsOf = (shard: number): Position[] =>
    Array.from({ length: params.shardSize }, (_, index) => ({ shard, index })).filter(
      ({ index }) => !taken.has(shard * params.shardSize + index),
    );

  // Each list holds one shard's gaps, last first.
  const shards: Position[][] = [];
  const order = Array.from({ length: groups }, (_, group) => group).sort(
    (a, b) => Number(changed.has(b)) - Number(changed.has(a)),
  );
  let room = 0;
  for (const group of order) {
    if (!afresh && room >= newcomers.length) break;
    for (let lane = 0; lane < shardsPerGroup; lane++) {
      const gaps = gapsOf(group * shardsPerGroup + lane).reverse();
      shards.push(gaps);
      room += gaps.length;
    }
  }

  let run: Position[] = [];
  for (const { id } of newcomers) {
    if (run.length === 0) run = shuffled(shards).flatMap((gaps) => gaps.splice(-1));
    const position = run.pop();
    if (!position) throw new Error('the PIR plan has fewer records than there are ads');
    positions.set(id, position);
  }
  return positions;
}
