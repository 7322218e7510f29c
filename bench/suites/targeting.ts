// The share of shown ads that fit a person's interests. See docs/targeting.md.
import { pirPlan, pirShape } from '#core/node.js';
import { hostTable } from '../../scripts/lib/hosts.mjs';
import { dealShards } from '../../server/catalog/shards.ts';
import { live, type Setting } from '../targeting/live.ts';
import { makeAds, makePerson, type Person, seeded } from '../targeting/world.ts';

const DAYS = 21;

export async function run({
  ads: count = 4096,
}: {
  ads?: number;
}): Promise<Record<string, unknown>> {
  const random = seeded(1);
  const hosts = hostTable();
  const terms = makeAds(random, count);
  const params = pirPlan(count, 4096, 32);
  const { shards } = pirShape(params);
  const records = dealShards(terms, params, new Map(), new Set());
  const place = { sha256: '0'.repeat(64), length: 1, pack: 0, offset: 0 };
  const ads = terms.map((ad, slot) => ({
    ...ad,
    slot,
    creative: { ...place, record: records.get(ad.id) },
  }));
  const topicOf = new Map(ads.map(({ id, targeting }) => [id, targeting.topics?.[0] ?? '']));
  const people = Array.from({ length: count > 16_384 ? 6 : 30 }, () =>
    makePerson(random, hosts, DAYS),
  );

  async function shareThatFits(
    shownTo: (person: Person, seed: number) => Promise<string[]>,
  ): Promise<number> {
    let [fitting, shown] = [0, 0];
    for (const [seed, person] of people.entries()) {
      const ids = await shownTo(person, seed);
      fitting += ids.filter((id) => person.interests.includes(topicOf.get(id) ?? '')).length;
      shown += ids.length;
    }
    return fitting / shown;
  }
  const onClient = (profile: Setting['profile'], from: Setting['shards']): Promise<number> =>
    shareThatFits((person, seed) => live(person, { ads, hosts, profile, shards: from }, seed));

  return {
    ads: count,
    people: people.length,
    fit_random: await shareThatFits(async () => [...topicOf.keys()]),
    fit_learned_pir: await onClient('learned', shards),
    fit_learned_whole_catalog: await onClient('learned', null),
    fit_ticked_pir: await onClient('ticked', shards),
    fit_ideal: await onClient('ticked', null),
  };
}
