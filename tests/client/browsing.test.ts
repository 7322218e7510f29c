import { describe, expect, it } from 'vitest';
import { encodeJson } from '../../protocol/parse.ts';
import { isSensitiveText } from '../../protocol/sensitive.ts';
import { HostTable } from '../../protocol/taxonomy.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { TOPICS } from '../../protocol/topics.ts';
import { hostTable } from '../../scripts/lib/hosts.mjs';
import { NO_PACE, readyDevice } from './device.ts';
import { ad, idOf } from './mock-network.ts';

const HOSTS = {
  version: 1,
  hosts: { 'travel/rail': ['rails.example', 'tracks.example', 'quiet.example'] },
  sensitive: ['quiet.example'],
};

async function learner(
  ads = [ad(1, { targeting: { topics: ['travel'], keywords: ['night train'] } })],
) {
  const device = await readyDevice({ ads }, { defaultHosts: async () => HOSTS, pace: NO_PACE });
  await device.tab.updateSettings({ learnFromHistory: true, learnFromSearches: true });
  return {
    ...device,
    visit: (...urls) => device.browsing.visited(urls.map((url) => ({ url }))),
    async learned() {
      const { topics } = await device.tab.interests();
      return Object.fromEntries(
        topics.filter(({ score }) => score > 0).map(({ path, score }) => [path, score]),
      );
    },
  };
}

describe('history', () => {
  it('teaches a topic from two sites, and the score halves in 14 days', async () => {
    const { network, tab, visit, learned } = await learner();
    await visit('https://rails.example/a', 'https://www.rails.example/b');
    expect(await learned()).toEqual({});
    await visit('https://tickets.tracks.example/');
    expect(await learned()).toEqual({ travel: 0.2, 'travel/rail': 0.2 });
    expect((await tab.place()).why).toMatchObject([{ origin: 'history' }]);
    network.time += 14 * DAY_MS;
    expect((await learned()).travel).toBeCloseTo(0.1);
    network.time += 28 * DAY_MS;
    expect(await learned()).toEqual({});
  });

  it('puts a strong interest before a faint one, however many ads that has', async () => {
    const faint = [2, 3, 4].map((number) =>
      ad(number, { weight: 50, targeting: { topics: ['food'] } }),
    );
    const { browsing, visit, look } = await learner([
      ad(1, { targeting: { topics: ['travel'] } }),
      ...faint,
    ]);
    await visit('https://rails.example/', 'https://tracks.example/');
    await browsing.visited(
      ['a', 'b'].map((site) => ({ url: `https://${site}.example/`, title: 'Cake' })),
    );
    const topics = [];
    for (let i = 0; i < 4; i++) topics.push((await look()).topics[0].path);
    expect(topics).toEqual(['travel', 'travel', 'travel', 'food']);
  });

  it('teaches a topic from one site on three days', async () => {
    const { network, visit, learned } = await learner();
    const known = [];
    for (let day = 0; day < 3; day++, network.time += DAY_MS) {
      await visit('https://rails.example/');
      known.push('travel' in (await learned()));
    }
    expect(known).toEqual([false, false, true]);
  });

  it('counts the titles of unlisted hosts for less, and keeps no title or address', async () => {
    const { browsing, learned, get } = await learner();
    await browsing.visited([
      { url: 'https://one.example/secret-path', title: 'Sourdough for beginners' },
      { url: 'https://two.example/', title: 'A plain CAKE' },
    ]);
    expect(await learned()).toEqual({ food: 0.06, 'food/baking': 0.06 });
    expect(JSON.stringify(await get('evidence'))).not.toMatch(/secret|beginners/);
  });

  it.each([
    ['https://quiet.example/', 'Recipes'],
    ['https://www.cityhealthclinic.example/', 'Recipes'],
    ['https://blog.example/', 'Recipes for diabetics'],
    ['https://blog.example/living-with-depression', 'Recipes'],
    ['https://rails.example/', 'Trains for the church outing'],
    ['https://mail.post.example/', 'Your recipes'],
    ['http://192.168.1.4/', 'Recipes'],
    ['http://[::1]/', 'Recipes'],
    ['http://wiki/', 'Recipes'],
    ['http://wiki.acme.internal/', 'Recipes'],
    ['file:///home/recipes.html', 'Recipes'],
    ['not an address', 'Recipes'],
  ])('leaves %s (%s) alone', async (url, title) => {
    const { browsing, get } = await learner();
    await browsing.visited([
      { url, title },
      { url: 'https://plain.example/', title: 'Recipes' },
    ]);
    expect((await get('evidence')).map(({ site }) => site)).toEqual(['plain.example']);
  });

  const SITES = ['https://rails.example/a', 'https://tracks.example/b'];
  it.each([
    ['its visits are cleared', ({ browsing }) => browsing.forget([SITES[0]])],
    ['all history is cleared', ({ browsing }) => browsing.forget('all')],
    ['a site is excluded', ({ tab }) => tab.excludeSite('https://www.rails.example/x', true)],
    ['the topic is removed', ({ tab }) => tab.setTopic('travel', 'none')],
    ['learning is turned off', ({ tab }) => tab.updateSettings({ learnFromHistory: false })],
  ])('forgets a topic when %s', async (_, clear) => {
    const device = await learner();
    await device.visit(...SITES);
    await device.tab.place();
    await clear(device);
    expect(await device.learned()).toEqual({});
    expect(JSON.stringify(await device.get('evidence'))).not.toContain('rails.example');
    expect((await device.get('placements'))[0].why).toEqual([]);
  });

  it('forgets a visit that was still being classified', async () => {
    const { browsing, visit, learned } = await learner();
    await Promise.all([visit(...SITES), browsing.forget('all')]);
    expect(await learned()).toEqual({});
  });

  it.each([
    ['on an excluded site', (tab) => tab.excludeSite('rails.example', true)],
    ['of a blocked topic', (tab) => tab.setTopic('travel', 'blocked')],
    ['while paused', (tab) => tab.updateSettings({ pausedUntil: Number.MAX_SAFE_INTEGER })],
    ['without its own consent', (tab) => tab.updateSettings({ learnFromHistory: false })],
  ])('teaches nothing %s', async (_, choose) => {
    const { tab, visit, get } = await learner();
    await choose(tab);
    await visit(SITES[0]);
    expect(await get('evidence')).toBeUndefined();
  });

  it("uses the operator's topics and hosts once the catalog names them", async () => {
    const { network, tab, background, visit } = await learner([
      ad(1, { targeting: { topics: ['pets/newts'] } }),
    ]);
    const taxonomy = {
      version: 1,
      topics: [{ path: 'pets/newts', name: 'Newts', keywords: [] }],
      hosts: { 'pets/newts': ['ponds.example', 'efts.example'] },
      sensitive: ['rails.example'],
    };
    await visit('https://ponds.example/');
    await network.publish({ taxonomy: network.put(encodeJson(taxonomy)) });
    await background.fetchNow();
    await visit('https://ponds.example/', 'https://efts.example/', ...SITES);
    expect((await tab.place()).why).toMatchObject([{ topic: { name: 'Newts' } }]);
    const { topics } = await tab.interests();
    expect(topics.filter(({ score }) => score > 0).map(({ path }) => path)).toEqual([
      'pets',
      'pets/newts',
    ]);
  });
});

describe('a search', () => {
  const RESULTS = 'https://duckduckgo.com/?q=Night+TRAIN+to+K%C3%B6ln';

  it('matches keywords for 7 days', async () => {
    const { network, tab, background, visit, get } = await learner();
    await visit(RESULTS);
    expect((await tab.interests()).searches).toEqual(['night train to koln']);
    expect(await tab.place()).toMatchObject({
      reason: 'search',
      why: [{ keyword: 'night train' }],
    });
    network.time += 7 * DAY_MS;
    await background.fetchNow();
    expect(await tab.place()).toBeNull();
    await background.tick();
    expect(await get('searches')).toEqual([]);
  });

  it('must hold every whole word of a keyword', async () => {
    const { tab, browsing } = await learner();
    for (const query of ['night', 'train', 'knight training']) await browsing.searched(query);
    expect(await tab.place()).toBeNull();
  });

  it('is forgotten with its history entry, and a sensitive one is never kept', async () => {
    const { browsing, visit, get } = await learner();
    await browsing.searched('night train to Köln');
    await browsing.searched('night train with a newborn');
    await visit('https://www.bing.com/search?q=HIV+test');
    await browsing.forget([RESULTS]);
    expect(await get('searches')).toEqual([]);
  });
});

describe('a conversion', () => {
  const THANKS = 'https://brand1.example/thanks';
  const converting = (number, conversionUrl = THANKS) =>
    ad(number, {
      conversionUrl,
      targeting: { capDay: 1 },
      text: { url: 'https://brand1.example/' },
    });

  async function clicker(ads) {
    const device = await readyDevice({ ads }, { pace: NO_PACE });
    const clicked = [];
    for (let card = await device.look(); card; card = await device.look()) {
      await device.tab.click(card.placement);
      clicked.push(card.ad);
    }
    const conversions = async () =>
      (await device.tab.activity()).waiting
        .filter(({ kind }) => kind === 'conversion')
        .map((event) => event.ad);
    return { ...device, clicked, conversions };
  }

  it.each([
    [THANKS, 'https://www.brand1.example/thanks/?order=1#top', 1],
    [THANKS, 'https://brand1.example/thanksgiving', 0],
    ['/order/*/done', 'https://pay.brand1.example/order/17/done', 1],
    ['/order/*/done', 'https://brand1.example/order/done', 0],
    ['*/thanks', 'https://other.example/brand1.example/thanks', 0],
  ])('by the pattern %s at %s counts %i', async (pattern, url, count) => {
    const { browsing, conversions } = await clicker([converting(1, pattern)]);
    await browsing.visited([{ url }]);
    expect(await conversions()).toHaveLength(count);
  });

  it('goes to the last click, once, by address or by tag', async () => {
    const { browsing, clicked, conversions } = await clicker([converting(1), converting(2)]);
    await browsing.visited([{ url: THANKS }, { url: THANKS }]);
    expect(await browsing.sawConversionTag(THANKS, '')).toBe(false);
    expect(await conversions()).toEqual([clicked[1]]);
  });

  it('by tag needs the landing site, and the campaign if it names one', async () => {
    const { browsing, conversions } = await clicker([converting(1), converting(2)]);
    expect(await browsing.conversionSites()).toEqual(['brand1.example']);
    expect(await browsing.sawConversionTag('https://other.example/', '')).toBe(false);
    expect(await browsing.sawConversionTag('https://brand1.example/x', idOf(5))).toBe(false);
    expect(await browsing.sawConversionTag('https://brand1.example/x', idOf(0x1001))).toBe(true);
    expect(await conversions()).toEqual([idOf(1)]);
  });

  it.each([
    [-1, 0],
    [30, 1],
    [31, 0],
  ])('%i days after the click counts %i, though the campaign has ended', async (days, count) => {
    const { network, background, browsing, conversions } = await clicker([converting(1)]);
    network.ads[0].ended = true;
    await network.publish();
    await background.fetchNow();
    await browsing.visited([{ url: THANKS, at: network.time + days * DAY_MS }]);
    expect(await conversions()).toHaveLength(count);
  });
});

describe('the built-in tables', () => {
  it('have no sensitive topic or keyword, and each topic follows its parent', () => {
    const seen = new Set(['']);
    for (const { path, name, keywords } of TOPICS) {
      expect([path, name, ...keywords].filter(isSensitiveText)).toEqual([]);
      expect(seen).toContain(path.split('/').slice(0, -1).join('/'));
      seen.add(path);
    }
  });

  it('list hosts under known topics, in under 500 KB', () => {
    const table = HostTable.parse(hostTable());
    expect(TOPICS.map(({ path }) => path)).toEqual(
      expect.arrayContaining(Object.keys(table.hosts)),
    );
    expect(Object.values(table.hosts).flat().length).toBeGreaterThan(10_000);
    expect(table.sensitive.length).toBeGreaterThan(1000);
    expect(JSON.stringify(table).length).toBeLessThan(500_000);
  });
});
