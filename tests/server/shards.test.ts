import { expect, test } from 'vitest';
import { pirPlan, pirShape } from '#core/node.js';
import { groupBy } from '../../host/group-by.ts';
import { dealShards } from '../../server/catalog/shards.ts';

const makeAds = (count, prefix = 'ad') =>
  Array.from({ length: count }, (_, i) => ({
    id: `${prefix}${i}`,
    targeting: { topics: [`topic-${i % 128}`] },
    weight: 1,
  }));
const cells = (positions) =>
  new Set([...positions.values()].map(({ shard, index }) => `${shard} ${index}`));

test('a full block is dealt with no two ads in one record, and no topic twice in a shard', () => {
  const ads = makeAds(4096);
  const positions = dealShards(ads, pirPlan(4096, 368, 32), new Map(), new Set());

  expect(cells(positions).size).toBe(4096);
  for (const topic of groupBy(ads, ({ targeting }) => targeting.topics[0]).values()) {
    expect(new Set(topic.map(({ id }) => positions.get(id).shard)).size).toBe(32);
  }
});

test('a few new ads go into the group that changes anyway, and move nobody', () => {
  const params = pirPlan(10_000, 368, 32);
  const { shardsPerGroup } = pirShape(params);
  const [old, fresh] = [makeAds(10_000), makeAds(50, 'new')];
  const kept = dealShards(old, params, new Map(), new Set());
  const positions = dealShards([...old, ...fresh], params, kept, new Set([2]));

  expect(cells(positions).size).toBe(10_050);
  expect(old.map(({ id }) => positions.get(id))).toEqual(old.map(({ id }) => kept.get(id)));
  const groups = fresh.map(({ id }) => Math.floor(positions.get(id).shard / shardsPerGroup));
  expect(new Set(groups)).toEqual(new Set([2]));
});
