// What the extension does not send, and does not keep.
import { setTimeout as sleep } from 'node:timers/promises';
import { OUTBOX } from '../../client/store/network.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { ADS } from './support/catalog.ts';
import { BETWEEN_ADS_MS, expect, headlineOf, SERVER, test } from './support/fixtures.ts';
import { forwardTo, htmlPage } from './support/proxy.ts';

const TABS_A_DAY = process.env.BLINDTAB_FULL ? 10 : 2;

test(`with consent unanswered or refused, ${2 * TABS_A_DAY} tabs and two days send nothing`, async ({
  person,
  install,
}) => {
  const twoDays = async () => {
    for (let day = 0; day < 2; day++) {
      const tabs = await install.newTabs(TABS_A_DAY, { active: false });
      expect(await Promise.all(tabs.map(headlineOf))).toEqual(Array(TABS_A_DAY).fill(null));
      await person.skip(DAY_MS);
      // Everything that can wake the background: its alarm, a start, and a page's commands.
      await install.control.evaluate(async () => {
        const fired = new Promise((resolve) => chrome.alarms.onAlarm.addListener(resolve));
        await chrome.alarms.create('probe', { when: Date.now() + 100 });
        await fired;
      });
      await install.ask('sync', { learnPast: true });
      expect(await install.ask('sendNow')).toEqual({ state: 'off' });
      expect(await install.ask('fetchNow')).toEqual({ state: 'off' });
      await install.clearTabs();
    }
    expect(install.requests()).toEqual([]);
  };
  await twoDays();

  const welcome = await install.options('welcome');
  await welcome.text('#yes');
  const [no, yes] = await welcome.evaluate(() =>
    [...document.querySelectorAll('.answers button')].map((button) => {
      const { backgroundColor, fontWeight } = getComputedStyle(button);
      return [button.clientWidth, button.clientHeight, backgroundColor, fontWeight];
    }),
  );
  expect(no).toEqual(yes);
  await welcome.click('#no');
  await welcome.text('#answered-no');
  await twoDays();
});

test('a saved link with a secret in its address causes no request', { tag: '@chromium' }, async ({
  person,
  install,
}) => {
  await person.start(['food']);
  const before = install.requests().length;
  const tab = await install.newTab();
  await tab.click('#add-link');
  await tab.fill('[name=url]', 'http://vault.example/?key=hunter2');
  await tab.press('Enter');
  await tab.text('.links a', 'vault.example');

  const next = await install.newTab();
  await next.text('.links a', 'vault.example');
  await sleep(1000);
  expect(install.requests().slice(before)).toEqual([]);
  await install.ask('sendNow');
  expect(JSON.stringify(install.browser.proxy.requests)).not.toMatch(/vault|hunter2/);
});

test('history teaches a topic, but not a sensitive one, and clearing it removes what it taught', async ({
  person,
  install,
}) => {
  const pages = {
    'http://sleepers.example': 'The night train to the coast',
    'http://timetables.example': 'Cheap train tickets',
    'http://clinic.example': 'Coffee and diabetes',
    'http://advice.example': 'Espresso during pregnancy',
  };
  await person.start([], { history: true });
  expect(await person.peek()).toBeNull();
  for (const [origin, title] of Object.entries(pages).reverse()) {
    install.browser.proxy.sites.set(origin, () => htmlPage(`<title>${title}</title>`));
    await install.browser.open(`${origin}/`);
  }
  const interests = await install.options('interests');
  await interests.text('#held li', /Trains and coaches\s+From your history/);
  expect(await interests.text('#held')).not.toMatch(/Coffee|Food/);
  expect(JSON.stringify(await install.stored())).not.toMatch(/clinic|advice/);

  const tab = await install.newTab();
  await tab.text('.card', ADS.rail.headline);
  await tab.click('.card > .icon-button');
  await tab.text('.why', 'Your history suggests Trains and coaches.');
  await tab.close();

  await interests.evaluate(() => chrome.history.deleteUrl({ url: 'http://sleepers.example/' }));
  await interests.gone('#held li');
  await interests.evaluate(() => chrome.history.deleteAll());
  await expect
    .poll(async () => JSON.stringify(await install.stored()))
    .not.toMatch(/sleepers|timetables/);
  await person.skip(BETWEEN_ADS_MS);
  expect(await person.peek()).toBeNull();
});

test('Erase leaves nothing, with another tab open and a ballot queued', async ({
  person,
  install,
  network,
}) => {
  await person.start(['food'], { history: true });
  const other = await person.view();
  await other.click('#add-link');
  await other.fill('[name=url]', 'example.org');
  await other.press('Enter');
  install.browser.proxy.sites.set(SERVER, (request) => {
    if (request.url.pathname === ROUTES.ballots) throw new Error('the line is down');
    return forwardTo(network.url)(request);
  });
  expect(await install.ask('sendNow')).toMatchObject({ state: 'failed' });
  expect(await install.stored()).toHaveProperty(OUTBOX.key);
  await person.skip(BETWEEN_ADS_MS);
  const unseen = await install.newTab({ active: false });
  await unseen.text('.card');

  const settings = await install.options('settings');
  await settings.click('#erase');
  await settings.click('#confirm');
  await settings.text('.done', 'Everything is erased.');
  install.browser.proxy.sites.set(SERVER, forwardTo(network.url));
  const before = install.requests().length;
  await unseen.raw.bringToFront();
  for (const tab of [other, unseen]) {
    await tab.text('.note', 'Nothing is sent unless you agree');
    await tab.gone('.links a');
    expect(await tab.evaluate(() => sessionStorage.length)).toBe(0);
  }
  await install.ask('sendNow');

  expect(await install.stored()).toEqual({});
  const rest = await install.control.evaluate(async () => ({
    storage: await chrome.storage.local.get(null),
    localStorage: { ...localStorage },
    alarms: await chrome.alarms.getAll(),
    scripts: await chrome.scripting.getRegisteredContentScripts(),
  }));
  expect(rest).toEqual({ storage: {}, localStorage: {}, alarms: [], scripts: [] });
  expect(install.requests().slice(before)).toEqual([]);
  expect(await person.report()).toEqual({});
});

test('a private window shows no ad and stores nothing', async ({ person, install }) => {
  install.browser.proxy.sites.set('http://secret.example', () => htmlPage('<title>Trains</title>'));
  await person.start(['food'], { history: true });
  const before = await install.stored();

  const tab = await install.browser.openPrivate();
  await expect.poll(() => tab.url()).toMatch(/^(chrome:\/\/newtab|about:privatebrowsing)/);
  expect(await tab.texts('.card, .sponsored')).toEqual([]);
  await tab.raw.navigate('http://secret.example/');
  await sleep(1000);
  await install.idle();
  expect(await install.stored()).toEqual(before);
  await tab.close();
  expect(await person.peek()).toBe(ADS.coffee.headline);
});
