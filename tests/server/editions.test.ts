import { expect, test } from 'vitest';
import { groupBy } from '../../host/group-by.ts';
import { marketOf, placeNewAds } from '../../server/catalog/editions.ts';

let serial = 0;
const makeAds = (count, targeting = (_) => ({})) =>
  Array.from({ length: count }, (_, i) => ({
    id: (serial++).toString(16).padStart(16, '0'),
    targeting: targeting(i),
    weight: 1,
  }));
const editionsOf = (ads, placed) => [...groupBy(ads, ({ id }) => placed.get(id)).values()];

test('a network that fits one edition has one', () => {
  expect(new Set(placeNewAds(makeAds(4096), new Map(), 4096).values())).toEqual(new Set([0]));
});

test('65,536 ads make 16 editions of 4,096, each with a like share of every topic', () => {
  const ads = makeAds(65_536, (i) => ({ topics: [`topic-${Math.floor(Math.sqrt(i))}`] }));
  const placed = placeNewAds(ads, new Map(), 4096);

  expect(editionsOf(ads, placed).map((edition) => edition.length)).toEqual(Array(16).fill(4096));
  for (const topic of groupBy(ads, ({ targeting }) => targeting.topics[0]).values()) {
    const largest = Math.max(...editionsOf(topic, placed).map((share) => share.length));
    expect(largest).toBe(Math.ceil(topic.length / 16));
  }
});

test('ads for one country share editions, which other countries need not draw', () => {
  const ads = makeAds(400, (i) => ({ countries: [['DE', 'FR'][i % 2]] }));
  const markets = editionsOf(ads, placeNewAds(ads, new Map(), 100)).map(marketOf);

  expect(markets.map(({ countries }) => countries.join()).sort()).toEqual(['DE', 'DE', 'FR', 'FR']);
});

test('one ad for everyone opens its edition to every market', () => {
  const ads = makeAds(2, (i) =>
    i ? { languages: ['de'] } : { countries: ['AT'], languages: ['en'] },
  );
  expect(marketOf(ads)).toEqual({ countries: [], languages: ['de', 'en'] });
});

test('as the network grows, old ads stay and new ones go where there is room', () => {
  const [old, fresh] = [makeAds(200), makeAds(100)];
  const placed = placeNewAds(old, new Map(), 100);
  const added = placeNewAds([...old, ...fresh], placed, 100);

  expect([...added.keys()].sort()).toEqual(fresh.map(({ id }) => id));
  expect(new Set(added.values())).toEqual(new Set([2]));
});
