// What counts as a view, a click and a conversion.
import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR_MS } from '../../protocol/time.ts';
import { ADS, SHOP } from './support/catalog.ts';
import { BETWEEN_ADS_MS, expect, headlineOf, test } from './support/fixtures.ts';
import type { Install } from './support/install.ts';
import { htmlPage } from './support/proxy.ts';
import type { Tab } from './support/tab.ts';

/** Long enough for a view that should not be counted to have been. */
const PAST_A_VIEW_MS = 1500;

/**
 * Brings a tab to the front for `ms` after its first frame, then hides it again. The page keeps the
 * time, and says how long it really was in front: on a busy machine, that can be much longer.
 */
async function showFor(install: Install, tab: Tab, ms: number) {
  const control = await install.control.evaluate(async () => (await chrome.tabs.getCurrent())?.id);
  return tab.evaluate(
    async (ms, control) => {
      const change = () =>
        new Promise<number>((resolve) => {
          const stamp = () => resolve(performance.now());
          document.addEventListener('visibilitychange', stamp, { once: true });
        });
      const shown = change();
      await chrome.tabs.update((await chrome.tabs.getCurrent())?.id, { active: true });
      const from = await shown;
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      await new Promise((resolve) => setTimeout(resolve, ms));
      const focused = document.hasFocus();
      const hidden = change();
      await chrome.tabs.update(control, { active: true });
      return { lasted: (await hidden) - from, focused };
    },
    ms,
    control,
  );
}

test('a background tab and half a second count nothing; 1.2 s with the address bar focused counts one', async ({
  person,
  install,
}) => {
  let tab: Tab;
  do {
    await install.clearTabs();
    await install.ask('erase');
    // Opened in front, so its address bar has the focus. The ad arrives once it is behind.
    const welcome = await person.consent(['food']);
    tab = await install.newTab();
    await install.control.raw.bringToFront();
    await welcome.close();
    await install.ask('fetchNow');
    await tab.text('.card');
    await sleep(PAST_A_VIEW_MS);
    expect(await install.queue()).toEqual([]);
    // A glance that a busy machine stretched to a second proves nothing, so it is made again.
  } while ((await showFor(install, tab, 500)).lasted >= 1000);
  await sleep(PAST_A_VIEW_MS);
  expect(await install.queue()).toEqual([]);

  expect(await showFor(install, tab, 1200)).toMatchObject({ focused: false });
  await expect.poll(install.queue).toEqual(['view']);
});

test('Back and reload keep the same ad and add no view', async ({ person, install }) => {
  await person.start(['food', 'travel', 'technology', 'games']);
  const tab = await person.view();
  const headline = await headlineOf(tab);
  const placement = () => tab.evaluate(() => sessionStorage.getItem('placement'));
  const first = await placement();
  // From here on, a new placement would be allowed, and its view would count.
  await person.skip(BETWEEN_ADS_MS);

  await tab.reload();
  await tab.text('.card', headline ?? '');
  await sleep(PAST_A_VIEW_MS);
  await tab.click('.card > a');
  await tab.text('h1', 'The shop');
  await tab.back();
  await tab.text('.card', headline ?? '');
  await sleep(PAST_A_VIEW_MS);
  expect(await placement()).toBe(first);
  expect(await install.queue()).toEqual(['view', 'click']);
});

test('the background, the menu and a script count no click; a double click, a middle click and Enter count one each', async ({
  person,
  install,
}) => {
  await person.start(['food']);
  const tab = await person.view();
  await tab.raw.click(30, 30, 'left', 1);
  await tab.click('.card > .icon-button');
  await tab.click('.card-menu .why');
  await tab.click('.card-menu [aria-label=Close]');
  await tab.gone('.card-menu');
  await tab.evaluate(() => {
    document.addEventListener('click', (event) => event.preventDefault(), { once: true });
    document.querySelector<HTMLElement>('.card > a')?.click();
  });
  expect(await install.queue()).toEqual(['view']);

  await tab.click('.card > a', { count: 2 });
  await tab.text('h1', 'The shop');
  expect(await install.queue()).toEqual(['view', 'click']);

  await person.skip(BETWEEN_ADS_MS);
  const second = await install.newTab();
  const [shop] = await install.browser.opened(1, () =>
    second.click('.card > a', { button: 'middle' }),
  );
  await shop?.text('h1', 'The shop');
  await expect.poll(install.queue).toEqual(['view', 'click', 'view', 'click']);

  await person.skip(BETWEEN_ADS_MS);
  const third = await install.newTab();
  await third.click('.clock');
  await third.evaluate(() => document.querySelector<HTMLElement>('.card > a')?.focus());
  await third.press('Enter');
  await third.text('h1', 'The shop');
  expect(await install.queue()).toEqual(['view', 'click', 'view', 'click', 'view', 'click']);
});

const WINDOWS = process.env.BLINDTAB_FULL ? 6 : 3;

test(`with a cap of 3 and 2 used, ${WINDOWS} windows at once give one more view, and a click uses none`, async ({
  person,
  install,
}) => {
  await person.start(['food']);
  const clicked = await person.view();
  await clicked.click('.card > a');
  await clicked.text('h1', 'The shop');
  await person.skip(BETWEEN_ADS_MS);
  await person.view();
  await person.skip(BETWEEN_ADS_MS);
  const spare = await install.newTab({ active: false });
  await spare.text('.card');

  const windows = await install.newTabs(WINDOWS, { windows: true });
  const cards = async () => (await Promise.all(windows.map(headlineOf))).filter(Boolean).length;
  await expect.poll(cards).toBe(1);
  await expect.poll(install.queue).toEqual(['view', 'click', 'view', 'view']);

  // Two hours on, no limit on pace applies: only the cap can refuse an ad that was placed before.
  await person.skip(2 * HOUR_MS);
  await spare.raw.bringToFront();
  await spare.gone('.card');
  expect(await person.peek()).toBeNull();
  expect(await install.queue()).toEqual(['view', 'click', 'view', 'view']);
});

test('conversions by URL and by tag, and a search’s ad, reach the report', async ({
  person,
  install,
}) => {
  const { browser } = install;
  const tagged = `<meta name="blindtab-conversion" content="">
    <script>
      const before = Object.getOwnPropertyNames(window);
      const traces = [];
      const changes = { subtree: true, childList: true, attributes: true };
      addEventListener('message', () => traces.push('message'));
      document.addEventListener('readystatechange', () => {
        new MutationObserver(() => traces.push('mutation')).observe(document, changes);
      }, { once: true });
    </script><h1>Paid</h1>`;
  browser.proxy.sites.set(SHOP, ({ url }) =>
    htmlPage(url.pathname === '/paid' ? tagged : '<title>Shop</title><h1>The shop</h1>'),
  );
  await person.start(['food'], { history: true });

  await test.step('neither counts without a click', async () => {
    await browser.open(`${SHOP}/coffee/thanks?early`);
    await browser.open(`${SHOP}/paid`);
    await sleep(500);
    await install.idle();
    expect(await install.queue()).toEqual([]);
    await person.skip(BETWEEN_ADS_MS);
  });

  await test.step('by URL', async () => {
    const tab = await person.view();
    await tab.click('.card > a');
    await tab.text('h1', 'The shop');
    await person.skip(BETWEEN_ADS_MS);
    await tab.raw.navigate(`${SHOP}/coffee/thanks`);
    await expect.poll(install.queue).toEqual(['view', 'click', 'conversion']);
  });

  await test.step('by tag, once, on a page that cannot tell', async () => {
    const search = await install.newTab({ active: false });
    await search.evaluate(() => {
      // The browser's own search engine is out of the test's reach.
      chrome.search.query = async ({ text }) => {
        document.title = text;
      };
      const input = document.querySelector<HTMLInputElement>('search input');
      if (input) input.value = 'best dome tent for two';
      input?.form?.requestSubmit();
    });
    await expect.poll(async () => JSON.stringify(await install.stored())).toContain('for two');
    expect(await search.evaluate(() => document.title)).toBe('best dome tent for two');
    // A search makes its ad likelier, not certain. Blocking the rival leaves no doubt.
    const interests = await install.options('interests');
    await interests.click('#held [aria-label="Block Food and drink"]');
    await interests.text('#blocks', 'Food and drink');

    const tab = await person.view();
    expect(await headlineOf(tab)).toBe(ADS.tent.headline);
    await tab.click('.card > a');
    await tab.text('h1', 'The shop');
    await tab.raw.navigate(`${SHOP}/paid`);
    await expect
      .poll(async () => (await install.queue()).slice(3))
      .toEqual(['view', 'click', 'conversion']);
    const probe = `fetch('${browser.extensionUrl('tag.js')}').then(() => 'a file', () => [])
      .then((file) => JSON.stringify(traces.concat(file,
        Object.getOwnPropertyNames(window).filter((name) => !before.includes(name)),
        window.chrome?.runtime ? 'runtime' : [])))`;
    expect(await tab.raw.run(probe)).toBe('[]');
    await tab.reload();
  });

  await install.ask('sendNow');
  const each = { views: 1, clicks: 1, conversions: 1 };
  const firsts = { firstViews: 1, firstClicks: 1, firstConversions: 1 };
  expect(await person.report()).toEqual({
    coffee: { ...each, ...firsts, byInterest: 1 },
    tent: { ...each, ...firsts, bySearch: 1 },
  });
  expect(await install.queue()).toEqual([]);
});
