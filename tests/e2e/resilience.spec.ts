// Time passes, the server goes away, the browser dies and the store is damaged.
import { OUTBOX, PAD, PAD_SLICES, SCHEDULE } from '../../client/store/network.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS, dayOf, HOUR_MS } from '../../protocol/time.ts';
import { epochOnDay } from '../../server/store/manifests.ts';
import { ADS } from './support/catalog.ts';
import { expect, SERVER, test } from './support/fixtures.ts';
import type { Install } from './support/install.ts';
import { forwardTo } from './support/proxy.ts';
import { until } from './support/tab.ts';

/**
 * Stops the background dead after the transaction that changes `key`. The control page keeps a
 * transaction of its own queued at all times, so it gets a turn between any two, and never ends the
 * one that sees the change. Returns a function that waits for that moment.
 */
async function freezeAfterChange(install: Install, key: string) {
  await install.control.evaluate(
    (key) =>
      new Promise<void>((watching) => {
        indexedDB.open('blindtab').onsuccess = ({ target }) => {
          const database = (target as IDBOpenDBRequest).result;
          let first: string | undefined;
          const look = () => {
            const store = database.transaction('client', 'readwrite').objectStore('client');
            const read = () => {
              store.get(key).onsuccess = ({ target }) => {
                const value = JSON.stringify((target as IDBRequest).result ?? null).slice(0, 999);
                first ??= value;
                watching();
                if (value === first) return look();
                document.title = 'frozen';
                read();
              };
            };
            read();
          };
          look();
        };
      }),
    key,
  );
  return () =>
    until(`a change of ${key}`, () => install.control.evaluate(() => document.title === 'frozen'));
}

test('killing the browser at each step of a ballot loses no event, counts none twice and reuses no pad', {
  tag: '@chromium',
}, async ({ person, install, network }) => {
  const { sites } = install.browser.proxy;
  const uploads = () => install.requests().filter(({ url }) => url.pathname === ROUTES.ballots);
  const send = () => void install.ask('sendNow').catch(() => 'the browser is killed first');
  async function killAfterChange(key: string, begin: () => unknown = send) {
    await install.idle();
    const frozen = await freezeAfterChange(install, key);
    await begin();
    await frozen();
    await install.restart();
  }

  await test.step('while the pad is being made', async () => {
    await killAfterChange(PAD.key, () => person.consent(['food']));
    await install.ask('fetchNow');
    expect(await install.stored()).toHaveProperty([`${PAD_SLICES}0`]);
    const tab = await person.view();
    await tab.click('.card > a');
    await tab.text('h1', 'The shop');
  });

  await test.step('before the ballot is stored', async () => {
    await killAfterChange(SCHEDULE.key);
    expect(await install.queue()).toEqual(['view', 'click']);
  });

  await test.step('after it is stored, before it is sent', async () => {
    await killAfterChange(OUTBOX.key);
    expect(await install.queue()).toEqual([]);
    expect(uploads()).toEqual([]);
  });

  await test.step('after the server has counted it, before the receipt arrives', async () => {
    let counted = false;
    sites.set(SERVER, async (request) => {
      const reply = await forwardTo(network.url)(request);
      if (request.url.pathname !== ROUTES.ballots) return reply;
      counted = reply.status < 300;
      return new Promise(() => {});
    });
    send();
    await until('the server to count the ballot', () => counted);
    await install.restart(() => sites.set(SERVER, forwardTo(network.url)));
  });

  await test.step('after the receipt is stored', async () => {
    await killAfterChange(OUTBOX.key);
    expect(await install.ask('sendNow')).toMatchObject({ state: 'already' });
  });

  await person.nextDay();
  await install.ask('fetchNow');
  await person.view();
  await install.ask('sendNow');
  if ((await install.queue()).length > 0) {
    // The day's ballot left on its timer, before the view.
    await person.nextDay();
    await install.ask('sendNow');
  }
  expect(await person.report()).toEqual({
    coffee: { views: 2, firstViews: 1, clicks: 1, firstClicks: 1, byInterest: 2 },
  });

  // A pad fixes the ballot's key, which its receipt names. The one resent ballot is the same bytes.
  const [lost, ...answered] = uploads();
  expect(lost?.body.equals(answered[0]?.body as Buffer)).toBe(true);
  const keys = answered.map(({ reply }) => JSON.parse(JSON.parse(String(reply?.body)).body).key);
  expect(keys.length).toBeGreaterThan(1);
  expect(new Set(keys).size).toBe(keys.length);
});

test('an unchanged catalog keeps ads going for five days; three days without the server stop them', {
  tag: '@firefox',
}, async ({ person, install, network }) => {
  // A new epoch would bring a new catalog.
  const today = dayOf(network.now());
  const left = ((await epochOnDay(network.context.store, today))?.manifest.lastDay ?? 0) - today;
  if (left < 9) network.setTime(network.now() + (left + 1) * DAY_MS);
  await network.settle();

  await person.start(['food']);
  const catalogs = () =>
    install
      .requests()
      .filter(({ url, reply }) => url.pathname === ROUTES.directory && reply?.status === 200)
      .map(({ reply }) => JSON.parse(String(reply?.body)).editions[0].catalog);
  for (let day = 1; day <= 5; day++) {
    await person.wait(DAY_MS);
    expect(await person.peek()).toBe(ADS.coffee.headline);
  }
  expect(new Set(catalogs()).size).toBe(1);

  // The timer alone has sent these: at most one a day, all of one size.
  const ballots = install.requests().filter(({ url }) => url.pathname === ROUTES.ballots);
  expect(ballots.length).toBeGreaterThanOrEqual(2);
  expect(ballots.length).toBeLessThanOrEqual(5);
  expect(new Set(ballots.map(({ body }) => body.length)).size).toBe(1);

  install.browser.proxy.sites.set(SERVER, (request) => {
    if (request.url.pathname !== ROUTES.demo) throw new Error('the server is down');
    return forwardTo(network.url)(request);
  });
  await person.wait(DAY_MS);
  expect(await person.peek()).toBe(ADS.coffee.headline);
  await person.wait(2 * DAY_MS);
  const tab = await install.newTab();
  await tab.text('.holdup', 'Ads have stopped');
  await tab.text('.clock time');

  install.browser.proxy.sites.set(SERVER, forwardTo(network.url));
  await tab.click('.holdup button');
  await tab.text('.card', ADS.coffee.headline);
});

test('consent, settings and links outlive a store that is lost', async ({ person, install }) => {
  await person.start(['food']);
  const settings = await install.options('settings');
  await settings.fill('[name=ads-per-day]', '7');
  await settings.press('Tab');
  const tab = await install.newTab();
  await tab.click('#add-link');
  await tab.fill('[name=url]', 'example.org');
  await tab.press('Enter');
  await expect
    .poll(() => install.control.evaluate(() => chrome.storage.local.get(null)))
    .toMatchObject({ settings: { adsPerDay: 7 }, preferences: { links: [{}] } });
  await install.clearTabs();

  await install.control.evaluate(async () => {
    localStorage.setItem('preferences', '{"links": [nul');
    await new Promise((resolve) => {
      indexedDB.deleteDatabase('blindtab').onsuccess = resolve;
    });
  });
  await person.skip(HOUR_MS);
  expect(await install.ask('fetchNow')).toEqual({ state: 'done' });
  const next = await install.newTab();
  await next.text('.links a', 'example.org');
  await next.text('.card', ADS.coffee.headline);
  expect(await install.stored()).toMatchObject({ preferences: { adsPerDay: 7 } });

  await test.step('a store that a newer release wrote is refused, and kept', async () => {
    await install.clearTabs();
    await install.control.evaluate(async () => {
      await new Promise<void>((resolve) => {
        const request = indexedDB.open('blindtab', 2);
        request.onsuccess = () => resolve(request.result.close());
      });
    });
    const outcome = await install.ask('fetchNow').then(JSON.stringify, String);
    const kept = await install.stored();
    await install.control.evaluate(async () => {
      await new Promise((resolve) => {
        indexedDB.deleteDatabase('blindtab').onsuccess = resolve;
      });
    });
    expect(outcome).toContain('a newer release');
    expect(kept).toHaveProperty('preferences');
  });
});
