// A made-up catalog, and made-up people whose interests are known.
import type { Random, Visit } from '../../client/index.ts';
import { between, pick } from '../../client/random.ts';
import type { AdTerms } from '../../protocol/catalog.ts';
import type { HostTable, Topic } from '../../protocol/taxonomy.ts';
import { TOPICS } from '../../protocol/topics.ts';

const INTERESTS = { least: 2, most: 6 };
const VISITS_A_DAY = 30;
/** The rest of a person's visits stray over all topics. */
const ON_INTEREST = 0.3;
/** The shares of pages whose host is in the table, and whose title has a keyword of their topic. */
const HOST_LISTED = 0.17;
const TITLE_TELLS = 0.3;
/** The share whose title has a keyword of some other topic. */
const TITLE_MISLEADS = 0.15;
const UNTARGETED = 0.1;

const LEAVES = TOPICS.filter(({ path }) => path.includes('/'));

/** Repeatable, so that every run has the same ads and people. */
export function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((again ^ (again >>> 16)) >>> 0) / 2 ** 32;
  };
}

function anyOf<T>(random: Random, items: readonly T[]): T {
  return pick(random, items) as T;
}

/** Advertisers favour topics by Zipf's law. Each campaign has four ads. */
export function makeAds(random: Random, count: number): AdTerms[] {
  const idOf = (number: number): string => number.toString(16).padStart(16, '0');
  const ads: AdTerms[] = [];
  for (let campaign = 0; ads.length < count; campaign++) {
    const { path } = pick(random, LEAVES, (topic) => 1 / (1 + LEAVES.indexOf(topic))) as Topic;
    const targeting = random() < UNTARGETED ? {} : { topics: [path] };
    const terms = {
      campaign: idOf(campaign),
      advertiser: idOf(campaign),
      weight: 1 + 3 * random(),
    };
    for (let i = 0; i < 4 && ads.length < count; i++) {
      ads.push({ ...terms, id: idOf(ads.length), targeting, rate: 1 });
    }
  }
  return ads;
}

export interface Person {
  interests: string[];
  /** Each day's visits. */
  days: Visit[][];
}

export function makePerson(random: Random, table: HostTable, days: number): Person {
  const liked = new Set<Topic>();
  const count = between(random, INTERESTS.least, INTERESTS.most + 1);
  while (liked.size < count) liked.add(anyOf(random, LEAVES));

  function visit(): Visit {
    const topic = anyOf(random, random() < ON_INTEREST ? [...liked] : LEAVES);
    const listed = table.hosts[topic.path] ?? [];
    const unlisted = `site${LEAVES.indexOf(topic)}-${between(random, 0, 20)}.example`;
    const host = listed.length > 0 && random() < HOST_LISTED ? anyOf(random, listed) : unlisted;
    const draw = random();
    const { keywords } = draw < TITLE_TELLS ? topic : anyOf(random, LEAVES);
    const title = draw < TITLE_TELLS + TITLE_MISLEADS ? anyOf(random, keywords) : 'Welcome';
    return { url: `https://${host}/${between(random, 0, 1000)}`, title };
  }
  return {
    interests: [...liked].map(({ path }) => path),
    days: Array.from({ length: days }, () => Array.from({ length: VISITS_A_DAY }, visit)),
  };
}
