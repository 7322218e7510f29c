// The page and its screens, as a person works them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { HOUR_MS } from '../../protocol/time.ts';
import { ADS } from './support/catalog.ts';
import { BETWEEN_ADS_MS, expect, SERVER, test } from './support/fixtures.ts';
import type { Tab } from './support/tab.ts';

test('the page is worth having with ads off: links by keyboard, looks, and a picture', {
  tag: '@firefox',
}, async ({ person: _, install, scratch }) => {
  // Opened in front, it would leave the keyboard with the address bar.
  const tab = await install.newTab({ active: false });
  await tab.text('.clock time', /^\d\d?:\d\d$/);
  await tab.click('.note button');
  await tab.gone('.note');

  await tab.click('search input');
  for (const [address, name] of [
    ['example.org/news', 'News'],
    ['localhost:3000', 'Mine'],
  ] as const) {
    while (!(await tab.evaluate(() => document.activeElement?.id === 'add-link')))
      await tab.press('Tab');
    await tab.press('Enter');
    await tab.text('dialog[open]');
    await tab.raw.type(address);
    await tab.press('Tab');
    await tab.raw.type(name);
    await tab.press('Enter');
    await tab.gone('dialog');
  }
  const links = (page: Tab) =>
    page.evaluate(() =>
      [...document.querySelectorAll<HTMLAnchorElement>('.links a')].map(({ href }) => href),
    );
  expect(await links(tab)).toEqual(['https://example.org/news', 'https://localhost:3000/']);

  await tab.click('[aria-label="Edit Mine"]');
  await tab.fill('[name=url]', 'javascript:alert(1)');
  await tab.press('Enter');
  await tab.text('dialog [role=alert]', 'Give a web address');
  await tab.click('[aria-label="Move earlier"]');
  await tab.press('Escape');
  await tab.gone('dialog');

  await tab.click('#customize');
  await tab.click('[name=theme][value=dark]');
  await tab.click('[name=clock][value=off]');
  await tab.fill('[name=greeting]', 'Sam');
  const [notes, picture] = [join(scratch, 'notes.png'), join(scratch, 'picture.png')];
  writeFileSync(notes, 'not a picture');
  await tab.raw.chooseFile('[type=file]', notes);
  await tab.text('dialog [role=alert]', 'not a picture');
  await sharp({ create: { width: 3000, height: 300, channels: 3, background: 'teal' } }).toFile(
    picture,
  );
  await tab.raw.chooseFile('[type=file]', picture);
  await tab.text('.backdrop img');

  const next = await install.newTab();
  await next.text('.greeting', /^Good \w+, Sam$/);
  expect(await links(next)).toEqual(['https://localhost:3000/', 'https://example.org/news']);
  expect(await next.texts('.clock time, .note')).toEqual([]);
  expect(await next.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe(
    'dark',
  );
  await expect.poll(() => next.evaluate(() => document.images[0]?.naturalWidth)).toBe(2560);
  expect(install.requests()).toEqual([]);
});

test('markup in a headline shows as text', { tag: '@firefox' }, async ({ person, install }) => {
  await person.start(['games']);
  const tab = await person.view();
  expect(await tab.texts('.card > a h2, .card .advertiser')).toEqual([
    ADS.markup.headline,
    ADS.markup.advertiser,
  ]);
  await tab.click('.card > .icon-button');
  await tab.text('.card-menu', `Block ${ADS.markup.advertiser}`);
  expect(await tab.texts('.card :is(img, b)')).toEqual([]);

  await install.ask('sendNow');
  const activity = await install.options('activity');
  for (const panel of ['#ballots', '#seen']) await activity.text(panel, ADS.markup.headline);
  expect(await activity.texts('main :is(img, b)')).toEqual([]);
});

test('the card’s menu explains, hides and blocks, and Interests undoes it', {
  tag: '@chromium',
}, async ({ person, install }) => {
  await person.start(['travel']);
  const interests = await install.options('interests');
  for (const [action, blocked] of [
    ['hide', ADS.rail.headline],
    ['block-advertiser', ADS.rail.advertiser],
    ['block-topic', 'Trains and coaches'],
  ]) {
    const tab = await install.newTab();
    await tab.click('.card > .icon-button');
    await tab.text('.why', 'You ticked Travel.');
    await tab.click(`[name=${action}]`);
    await tab.text('.note', 'Undo it in Interests');
    await person.skip(BETWEEN_ADS_MS);
    await install.ask('sync', { learnPast: false });
    expect(await person.peek()).toBeNull();
    await interests.text('#blocks li', blocked);
    await interests.click('#blocks li button');
    await interests.gone('#blocks li');
    // Views of the cards above may have used up the day's cap.
    if (action === 'block-advertiser') await person.wait(24 * HOUR_MS);
  }

  await interests.click('#held [aria-label="Remove Travel"]');
  await interests.fill('#all-topics [type=search]', 'program');
  await interests.click('[value="technology/programming"]');
  await interests.text('#held li', /^Programming\s+You ticked it/);
  expect(await person.peek()).toBe(ADS.editor.headline);
});

test('Settings pause ads, refuse a bad file, carry choices to a fresh install, and turn ads off', {
  tag: '@firefox',
}, async ({ person, install, scratch }) => {
  await person.start(['food']);
  const settings = await install.options('settings');
  await settings.click('#pause button');
  await settings.text('#pause', 'Resume');
  expect(await person.peek()).toBeNull();
  await person.skip(HOUR_MS + 1);
  await person.view();

  await settings.evaluate(() => {
    // Reads the file in place of saving it, which would open the browser's own dialog.
    const original = URL.createObjectURL;
    URL.createObjectURL = (blob: Blob) => {
      void blob.text().then((text) => sessionStorage.setItem('exported', text));
      return original(blob);
    };
    HTMLAnchorElement.prototype.click = () => undefined;
  });
  await settings.click('#export');
  const exported = () => settings.evaluate(() => sessionStorage.getItem('exported') ?? '');
  await expect.poll(exported).toContain('"food"');
  const [good, newer] = [join(scratch, 'good.json'), join(scratch, 'newer.json')];
  writeFileSync(good, await exported());
  writeFileSync(newer, JSON.stringify({ ...JSON.parse(await exported()), version: 2 }));

  const tagSites = () =>
    install.control.evaluate(async () =>
      (await chrome.scripting.getRegisteredContentScripts()).flatMap(({ matches }) => matches),
    );
  expect(await tagSites()).not.toContain('https://*/*');
  await settings.click('[name=tags]');
  await expect.poll(tagSites).toContain('https://*/*');

  await settings.click('#turn-off');
  await settings.click('#confirm');
  await settings.gone('#turn-off');
  await expect.poll(() => install.control.evaluate(() => chrome.alarms.getAll())).toEqual([]);
  await expect.poll(tagSites).toEqual([]);
  expect(JSON.stringify(await install.stored())).not.toMatch(/food|queue|creative|views|ballots/);

  // Today's fetch is spent.
  await person.nextDay();
  await person.consent([]);
  await install.ask('fetchNow');
  expect(await person.peek()).toBeNull();
  await settings.raw.chooseFile('[type=file]', newer);
  await settings.text('.toast', 'cannot read version 2 of the settings file');
  await settings.raw.chooseFile('[type=file]', good);
  await settings.text('.done', 'imported');
  expect(await person.peek()).toBe(ADS.coffee.headline);
});

test('axe finds no serious fault on any screen, light or dark', { tag: '@chromium' }, async ({
  person: _,
  install,
}) => {
  const faults: string[] = [];
  async function check(screen: string, tab: Tab) {
    await tab.raw.bringToFront();
    for (const theme of ['light', 'dark']) {
      await tab.evaluate((theme) => {
        document.documentElement.dataset.theme = theme;
      }, theme);
      faults.push(
        ...(await tab.accessibilityFaults()).map((fault) => `${screen}, ${theme}: ${fault}`),
      );
    }
  }

  const tab = await install.newTab();
  await tab.click('#add-link');
  await tab.fill('[name=url]', 'example.org');
  await check('link editor', tab);
  await tab.click('dialog [type=submit]');
  await check('new tab before consent', tab);
  const options = await install.options('welcome');
  await options.click('[value=food]');
  await check('first run', options);
  await check('privacy notice', install.control);

  const server = install.browser.proxy.sites.get(SERVER);
  install.browser.proxy.sites.delete(SERVER);
  await options.click('#yes');
  await tab.text('.holdup', 'The demo is not running');
  await check('new tab with no server', tab);
  if (server) install.browser.proxy.sites.set(SERVER, server);
  await tab.click('.holdup button');
  await expect.poll(install.queue).toEqual(['view']);
  await check('new tab with an ad', tab);
  for (const [screen, opener] of [
    ['card menu', '.card > .icon-button'],
    ['customize', '#customize'],
  ] as const) {
    await tab.click(opener);
    await check(screen, tab);
    await tab.press('Escape');
  }

  await install.ask('sendNow');
  for (const [screen, ready] of [
    ['activity', '.ballot'],
    ['interests', '#held li'],
    ['settings', '#pause'],
  ] as const) {
    await options.click(`nav [href="#${screen}"]`);
    await options.text(ready);
    await check(screen, options);
  }
  expect(faults).toEqual([]);
});
