import { describe, expect, it } from 'vitest';
import { memoryStorage } from '../../client/index.ts';
import { DAY_MS, HOUR_MS } from '../../protocol/time.ts';
import { deviceOn, NO_PACE, readyDevice } from './device.ts';
import { ad, FIRST_DAY, idOf } from './mock-network.ts';

const targeted = (number, targeting, terms) => ad(number, { targeting, ...terms });

/** How often each headline is placed in `tabs` new tabs that nobody looks at. */
async function placed(tab, tabs = 40) {
  const counts = {};
  for (let i = 0; i < tabs; i++) {
    const headline = (await tab.place())?.headline ?? 'none';
    counts[headline] = (counts[headline] ?? 0) + 1;
  }
  return counts;
}

async function lookWhileAllowed({ look }) {
  let views = 0;
  while (await look()) views++;
  return views;
}

describe('filters', () => {
  // It is Monday, 06:00 UTC and 08:00 locally, in Germany, in English.
  it.each([
    [{ firstDay: FIRST_DAY, lastDay: FIRST_DAY }, true],
    [{ firstDay: FIRST_DAY + 1 }, false],
    [{ lastDay: FIRST_DAY - 1 }, false],
    [{ countries: ['DE', 'AT'] }, true],
    [{ countries: ['FR'] }, false],
    [{ languages: ['en'] }, true],
    [{ languages: ['de'] }, false],
    [{ schedule: [{ weekday: 1, from: 480, to: 481 }] }, true],
    [{ schedule: [{ weekday: 1, from: 360, to: 480 }] }, false],
    [{ schedule: [{ weekday: 2, from: 0, to: 1440 }] }, false],
    [{ topics: ['travel'] }, true],
    [{ topics: ['pets/cats'] }, true],
    [{ topics: ['travel/hotels'] }, false],
    [{ topics: ['travel/rai'] }, false],
    [{ notTopics: ['travel'] }, false],
    [{ keywords: ['rail'] }, false],
  ])('%j shows: %s', async (targeting, shows) => {
    const { tab } = await readyDevice({ ads: [targeted(1, targeting)] }, { utcOffset: () => 120 });
    await tab.setTopic('travel/rail', 'ticked');
    await tab.setTopic('pets', 'ticked');
    expect((await tab.place()) !== null).toBe(shows);
  });

  it('show no ad for a country to a person who withholds theirs', async () => {
    const { tab } = await readyDevice({ ads: [targeted(1, { countries: ['DE'] })] });
    await tab.updateSettings({ country: 'withheld' });
    expect(await tab.place()).toBeNull();
  });
});

describe('the choice', () => {
  it('falls back from matched ads to untargeted ones, house ads and no card', async () => {
    const ads = [
      ad(1, { house: true, weight: 99 }),
      ad(2, { weight: 9 }),
      targeted(3, { topics: ['pets'] }),
    ];
    const { tab, look } = await readyDevice({ ads }, { pace: NO_PACE });
    await tab.setTopic('pets', 'ticked');
    let shown = '';
    for (let i = 0; i < 10; i++) shown += (await look())?.headline.at(-1) ?? '-';
    expect(shown).toBe('333222111-');
  });

  it('follows weights, and keeps a campaign with its rate however many ads it has', async () => {
    const paced = { campaign: idOf(77), rate: 0.25 };
    const weighed = await readyDevice(
      { ads: [ad(1), ad(2, { weight: 3 })] },
      { storage: memoryStorage() },
    );
    expect((await placed(weighed.tab, 600))['Ad 2'] / 600).toBeCloseTo(0.75, 1);
    const rated = await readyDevice(
      { ads: [1, 2, 3].map((number) => ad(number, paced)) },
      { storage: memoryStorage() },
    );
    expect((await placed(rated.tab, 600)).none / 600).toBeCloseTo(0.75, 1);
  });

  it('is explained by the facts that matched', async () => {
    const ads = [targeted(1, { topics: ['pets', 'travel'], countries: ['DE'], languages: ['en'] })];
    const { tab } = await readyDevice({ ads });
    await tab.setTopic('travel', 'ticked');
    expect(await tab.place()).toMatchObject({
      domain: 'brand1.example',
      reason: 'interest',
      why: [
        { kind: 'topic', topic: { path: 'travel', name: 'Travel' }, origin: 'ticked' },
        { kind: 'country', country: 'DE' },
        { kind: 'language', language: 'en' },
      ],
    });
  });

  it('obeys the card menu until the person undoes it', async () => {
    const same = { advertiser: idOf(88) };
    const { tab } = await readyDevice({ ads: [ad(1, same), ad(2, same)] });
    const card = await tab.place();
    await tab.hideAd(card.placement);
    expect(await tab.resume(card.placement)).toBeNull();
    expect(await placed(tab)).not.toHaveProperty(card.headline);
    await tab.blockAdvertiser((await tab.place()).placement);
    expect(await tab.place()).toBeNull();
    await tab.unblock(idOf(88));
    await tab.unblock(card.ad);
    expect(Object.keys(await placed(tab)).sort()).toEqual(['Ad 1', 'Ad 2']);
  });

  it('shows no ad on or below a blocked topic, even if another of its topics matches', async () => {
    const { tab } = await readyDevice({ ads: [targeted(1, { topics: ['travel', 'pets/dogs'] })] });
    await tab.setTopic('travel', 'ticked');
    await tab.setTopic('pets', 'blocked');
    expect(await tab.place()).toBeNull();
  });

  it('uses no interest in a contextual build, and learns none', async () => {
    const ads = [targeted(1, { topics: ['pets'], keywords: ['cats'] }), ad(2)];
    const { network, options, tab: learned, keys } = await readyDevice({ ads });
    await learned.setTopic('pets', 'ticked');
    await learned.updateSettings({ learnFromHistory: true, learnFromSearches: true });
    const { tab, browsing } = deviceOn(network, { ...options, build: 'contextual' });
    await browsing.searched('cats');
    await browsing.visited([{ url: 'https://a.example/', title: 'Cats' }]);
    expect(await placed(tab)).toEqual({ 'Ad 2': 40 });
    expect((await keys()).filter((key) => ['evidence', 'searches'].includes(key))).toEqual([]);
    await expect(tab.setTopic('travel', 'ticked')).rejects.toMatchObject({ code: 'forbidden' });
  });
});

describe('counting', () => {
  it('counts a view and a click once for a placement, through reloads', async () => {
    const { network, tab } = await readyDevice();
    const requests = network.requests.length;
    const { placement } = await tab.place();
    expect((await tab.activity()).waiting).toEqual([]);
    expect([await tab.view(placement), await tab.view(placement)]).toEqual(['counted', 'repeat']);
    expect(await tab.resume(placement)).toMatchObject({ headline: 'Ad 1', viewed: true });
    expect(await Promise.all([tab.click(placement), tab.click(placement)])).toEqual([true, false]);
    expect(await tab.view('unknown')).toBe('gone');
    expect(await tab.activity()).toMatchObject({
      waiting: [{ kind: 'click' }, { kind: 'view' }],
      seen: [{ headline: 'Ad 1', clicked: true }],
    });
    expect(network.requests).toHaveLength(requests);
  });

  it("flags as first only a campaign's first view, on whichever ad", async () => {
    const ads = [1, 2].map((number) => targeted(number, { capDay: 6 }, { campaign: idOf(77) }));
    const device = await readyDevice({ ads }, { pace: NO_PACE });
    const first = await device.look();
    await lookWhileAllowed(device);
    const { lines } = (await device.background.sendNow()).ballot;
    expect(lines).toHaveLength(2);
    expect(lines.filter(({ firstView }) => firstView).map((line) => line.ad)).toEqual([first.ad]);
  });
});

describe('caps', () => {
  it('let exactly one of six racing tabs count the last view, and clicks use none', async () => {
    const { network, options, tab, look } = await readyDevice({}, { pace: NO_PACE });
    await tab.click((await look()).placement);
    await tab.click((await look()).placement);
    const tabs = Array.from({ length: 6 }, () => deviceOn(network, options).tab);
    const cards = await Promise.all(tabs.map((each) => each.place()));
    const results = await Promise.all(tabs.map((each, i) => each.view(cards[i].placement)));
    expect(results.toSorted()).toEqual([...Array(5).fill('capped'), 'counted']);
    await tab.click(cards[results.indexOf('capped')].placement);
    expect((await tab.activity()).waiting.filter(({ kind }) => kind === 'view')).toHaveLength(3);
  });

  it('allow 4 ads an hour, a minute apart, up to the daily setting', async () => {
    const { network, tab, look } = await readyDevice({ ads: [targeted(1, { capDay: 99 })] });
    await tab.updateSettings({ adsPerDay: 6 });
    const start = network.time;
    const minutes = [];
    for (; network.time < start + 3 * HOUR_MS; network.time += 30_000) {
      if (await look()) minutes.push((network.time - start) / 60_000);
    }
    expect(minutes).toEqual([0, 1, 2, 3, 60, 61]);
  });

  it('roll by the day and the week, and end at the total', async () => {
    const ads = [targeted(1, { capDay: 2, capWeek: 3, capTotal: 4 })];
    const device = await readyDevice({ ads }, { pace: NO_PACE });
    const perDay = [];
    for (let day = 0; day < 9; day++) {
      await device.background.fetchNow();
      perDay.push(await lookWhileAllowed(device));
      device.network.time += DAY_MS;
    }
    expect(perDay).toEqual([2, 1, 0, 0, 0, 0, 0, 1, 0]);
  });

  it.each([
    ['back', [-30]],
    ['back and right again', [-30, 30]],
    ['forwards and right again', [30, -30]],
  ])('hold when the clock goes %s, and free up a day later', async (_, steps) => {
    const device = await readyDevice({}, { pace: NO_PACE });
    const { network, tab } = device;
    expect(await lookWhileAllowed(device)).toBe(3);
    for (const hours of steps) {
      network.time += hours * HOUR_MS;
      await tab.place();
    }
    expect(await tab.place()).toBeNull();
    network.time += DAY_MS;
    expect(await tab.place()).not.toBeNull();
  });
});
